#include <memory>
#include <numeric>

#include "neural/src/pass.hpp"
#include "ordkit/neural.hpp"
#include "ordkit/simd/functions.hpp"
#include "ordkit/simd/gradient_check.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

using namespace neural;

class MarginalHead final : public Head {
public:
  explicit MarginalHead(std::vector<float> lambda) : lambda_(std::move(lambda)) {}

  Real loss(std::span<const Real> z, Real rank, std::span<Real> gradient) const override {
    return marginal_loss(z, rank, lambda_, gradient);
  }

private:
  std::vector<float> lambda_;
};

struct Design {
  std::shared_ptr<Head> head;
  bool shared_score = false;
};

/// With three logits, for four levels.
std::vector<Design> designs() {
  const std::vector<float> lambda{0.5F, 1, 1.5F};
  return {{.head = std::make_shared<ThresholdHead>(lambda)},
          {.head = std::make_shared<ThresholdHead>(lambda), .shared_score = true},
          {.head = std::make_shared<ChainHead>()},
          {.head = std::make_shared<MarginalHead>(lambda)}};
}

float loss_at(const Head& head, const std::vector<float>& z, float rank,
              std::vector<float>* gradient = nullptr) {
  const std::vector<Real> logits(z.begin(), z.end());
  std::vector<Real> slopes(z.size());
  const float value = head.loss(logits, rank, slopes).lanes()[0];
  for (std::size_t k = 0; gradient != nullptr && k < z.size(); ++k) {
    gradient->push_back(slopes[k].lanes()[0]);
  }
  return value;
}

TEST(Simd, ExpAndLogMatchTheStandardLibrary) {
  for (int step = -790; step <= 790; ++step) {
    const float x = static_cast<float>(step) / 10.01F;
    EXPECT_NEAR(simd::exp(simd::all(x))[0] / std::exp(static_cast<double>(x)), 1, 5e-7);
    EXPECT_NEAR(simd::log(simd::all(std::exp(x)))[0], x, 3e-7 * (1 + std::abs(x)));
  }
}

TEST(Heads, EachLossHasItsWorkedValue) {
  const std::vector<Design> all = designs();
  const std::vector z{logit(0.9), logit(0.3), logit(0.8)};
  const auto bce = [](double a, double b, double c) {
    return -0.5 * std::log(a) - std::log(b) - 1.5 * std::log(c);
  };
  EXPECT_NEAR(loss_at(*all[0].head, z, 1), bce(0.9, 0.7, 0.2), 1e-5);
  EXPECT_NEAR(loss_at(*all[2].head, z, 1), -std::log(0.9 * 0.7), 1e-5);
  EXPECT_NEAR(loss_at(*all[2].head, z, 3), -std::log(0.9 * 0.3 * 0.8), 1e-5);
  EXPECT_NEAR(loss_at(*all[3].head, z, 1), bce(0.9, 1 - 0.27, 1 - 0.216), 1e-5);
}

TEST(Heads, TaskWeightsFollowTheirDefinitions) {
  Rows rows = synthetic(14, 1, 4);
  rows.ranks = {0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2};  // 1, 4, 9 and 0 rows.
  const auto are = [](const std::vector<float>& values) {
    return testing::Pointwise(testing::FloatNear(1e-6F), values);
  };
  EXPECT_THAT(task_weights(TaskWeights::uniform, rows.data()), are({1, 1, 1}));
  EXPECT_THAT(task_weights(TaskWeights::sqrt, rows.data()), are({0.5F, 1, 1.5F}));
  EXPECT_THAT(task_weights(TaskWeights::inverse_sqrt, rows.data()),
              are({18.F / 11, 9.F / 11, 6.F / 11}));
  EXPECT_THAT(task_weights(TaskWeights::larger_side, rows.data()),
              are({std::sqrt(13.F / 14), std::sqrt(9.F / 14), 1}));
}

TEST(Heads, AKinkIsNoWrongGradientButAMissingFactorIs) {
  const auto hinge = [](float factor) {
    return [=](std::span<const Real> z, Real rank, std::span<Real> gradient) {
      gradient[0] = factor * (z[0] > rank / 2);
      return 2 * max(z[0] - rank / 2, 0);
    };
  };
  EXPECT_EQ(simd::GradientCheck(hinge(2), 1).fault(3), "");
  EXPECT_EQ(simd::GradientCheck(hinge(1), 1).fault(3),
            "at rank 0, gradient[0] is 1 where finite differences give 2");
}

TEST(Heads, GradientsMatchFiniteDifferencesAndStayFiniteInTheTails) {
  Random random(1);
  for (const Design& design : designs()) {
    for (int round = 0; round < 40; ++round) {
      std::vector<float> z(3);
      const bool extreme = round >= 32;
      for (float& value : z) value = static_cast<float>((extreme ? 500 : 2) * random.normal());
      const auto rank = static_cast<float>(round % 4);
      std::vector<float> gradient;
      ASSERT_TRUE(std::isfinite(loss_at(*design.head, z, rank, &gradient)));
      for (std::size_t k = 0; k < z.size(); ++k) {
        std::vector<float> up = z;
        std::vector<float> down = z;
        up[k] += 0.01F;
        down[k] -= 0.01F;
        ASSERT_TRUE(std::isfinite(gradient[k]));
        if (extreme) continue;
        EXPECT_NEAR(gradient[k],
                    (loss_at(*design.head, up, rank) - loss_at(*design.head, down, rank)) / 0.02F,
                    5e-4);
      }
    }
  }
}

/// The share of parameters whose derivative is off.
double wrong_derivatives(const Design& design, Activation activation) {
  Random random(2);
  Network network(5, {19, 7}, 3, design.shared_score, activation);
  network.initialise(std::vector<float>(3), random);
  const Matrix inputs = normal_matrix(21, 5, 3);
  simd::Buffer gradient(network.parameters().size());
  const auto loss = [&](bool backward) {
    Pass pass(network, inputs.rows(), 7);  // The same seed silences the same units.
    for (std::size_t i = 0; i < inputs.rows(); ++i) {
      std::ranges::copy(inputs.row(i), pass.input(i));
      pass.label(i, static_cast<Rank>(i % 4), 1 + static_cast<float>(i % 3));
    }
    pass.forward(0.25F);
    const double mean = pass.measure(*design.head).mean();
    if (backward) pass.backward(gradient);
    return mean;
  };
  loss(true);
  double wrong = 0;
  for (std::size_t p = 0; p < gradient.size(); ++p) {
    constexpr float step = 2e-3F;
    float& parameter = network.parameters()[p];
    const float original = std::exchange(parameter, parameter + step);
    const double up = loss(false);
    parameter = original - step;
    wrong += std::abs((up - loss(false)) / (2 * step) - gradient[p]) > 4e-4 ? 1 : 0;
    parameter = original;
  }
  return wrong / static_cast<double>(gradient.size());
}

TEST(Network, BackpropagationMatchesFiniteDifferences) {
  for (const Design& design : designs()) {
    EXPECT_EQ(wrong_derivatives(design, Activation::silu), 0);
    // A step across a kink spoils a few differences.
    EXPECT_LT(wrong_derivatives(design, Activation::relu), 0.05);
    EXPECT_LT(wrong_derivatives(design, Activation::leaky_relu), 0.05);
  }
}

class EachNetwork : public testing::TestWithParam<std::string> {};

TEST_P(EachNetwork, LearnsAndPredictsAlikeAtEveryInstructionSet) {
  const Rows train = synthetic(500, 4, 6);
  const Rows test = synthetic(300, 4, 6, 2);
  for (const std::string& set : supported_instruction_sets()) {
    const Host host(0, set);
    const auto model = fit_component<OrdinalModel>(GetParam() + "hidden=[33,17],epochs=25,bins=4)",
                                                   train.data(), host.context());
    const Prediction prediction = model->predict(test.features, host.context());
    EXPECT_LT(mean_error(test.ranks, prediction.ranks), 0.42) << set;

    const std::string bytes = saved(*model);
    Reader in(bytes, {.columns = 4, .levels = 6});
    const Host plain(0, "baseline");
    const Matrix elsewhere = load_component<OrdinalModel>(in, plain.context())
                                 ->predict(test.features, plain.context())
                                 .probabilities;
    EXPECT_THAT(
        Matrix(elsewhere).release(),
        testing::Pointwise(testing::DoubleNear(1e-4), Matrix(prediction.probabilities).release()));
  }
}

INSTANTIATE_TEST_SUITE_P(Networks, EachNetwork,
                         testing::Values("nnrank(decision=native,",
                                         "or-cnn(task_weights=inverse-sqrt,",
                                         "coral(task_weights=sqrt,", "corn(schedule=plateau,",
                                         "condor(schedule=constant,", "condor(loss=marginal,"));

TEST(Networks, OnlyIndependentOutputsCrossOnWildInput) {
  // Noise for labels, absent levels and a large step give outputs every chance to cross.
  const Rows rows = synthetic(300, 3, 12, 1, 50);
  for (const char* name : {"coral", "corn", "condor", "or-cnn", "nnrank"}) {
    const auto model = fit_component<OrdinalModel>(
        concat(name, "(hidden=[32],epochs=10,patience=0,learning_rate=0.1,decision=native)"),
        rows.data(), context());
    const bool consistent = name[0] == 'c';
    EXPECT_EQ(scalar(report_of(*model), "share of rows whose outputs cross") == 0, consistent)
        << name;
    if (!consistent) continue;
    // Without crossing, the count of q above a half is the median.
    Matrix wild = normal_matrix(200, 3, 4);
    for (double& cell : wild.cells()) cell = std::pow(3 * cell, 9);
    const auto [ranks, p] = model->predict(wild, context());
    for (std::size_t i = 0; i < p.rows(); ++i) {
      const auto below = p.row(i).first(static_cast<std::size_t>(ranks[i]));
      const double mass = std::accumulate(below.begin(), below.end(), 0.0);
      EXPECT_TRUE(mass <= 0.5 && mass + p(i, below.size()) >= 0.5) << name;
    }
  }
}

TEST(Networks, StopEarlyAndSayWhenTheyDiverge) {
  const Rows rows = synthetic(200, 6, 4, 1, 5);
  const Json report = report_of(
      *fit_component<OrdinalModel>("corn(epochs=500,patience=5)", rows.data(), context()));
  EXPECT_EQ(scalar(report, "epochs"), scalar(report, "best epoch").get<int>() + 5);
  EXPECT_EQ(report["series"][0]["lines"].size(), 2);
  for (const char* spec :
       {"corn(learning_rate=1000,epochs=10)", "coral(learning_rate=1e6,epochs=10)"}) {
    EXPECT_THAT(error_of([&] { fit_component<OrdinalModel>(spec, rows.data(), context()); }),
                mentions("diverged", "learning_rate"));
  }
}

TEST(Real, PowFollowsTheStandardOne) {
  for (const float base : {-2.5F, -1.0F, 0.0F, 0.3F, 4.0F}) {
    for (const float power : {0.0F, 1.0F, 1.5F, 2.0F, 3.0F}) {
      const float expected = std::pow(base, power);
      EXPECT_THAT(pow(simd::Real(base), simd::Real(power)).lanes()[0],
                  testing::NanSensitiveFloatNear(expected, 1e-4F))
          << base << " " << power;
    }
  }
}

TEST(Training, AGradientThatIsNotFiniteIsNamed) {
  const Rows rows = synthetic(200, 2, 3);
  EXPECT_THAT(error_of([&] {
                fit_component<OrdinalModel>("wrong-gradient(factor=1,limit=3,epochs=30)",
                                            rows.data(), context());
              }),
              mentions("gradient", "not finite"));
}

}  // namespace
}  // namespace ordkit::test

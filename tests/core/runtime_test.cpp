#include "ordkit/host/runtime.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <map>

#include "../../core/src/cpu_quota.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

std::string failure_of(const std::string& spec) {
  const Rows rows = synthetic(40, 2, 3);
  return error_of([&] {
    static_cast<void>(fit_component<OrdinalModel>(spec, rows.data(), context())
                          ->predict(rows.features, context()));
  });
}

TEST(Pool, AForkedChildHasThreadsToo) {
  const Host host;
  if (host.context().threads() < 2) GTEST_SKIP() << "one core";
  // The tasks wait for each other, so they end only if both run at once.
  const auto run_side_by_side = [&] {
    std::latch both(2);
    host.context().parallel_for(2, [&](std::size_t /*task*/) { both.arrive_and_wait(); });
  };
  run_side_by_side();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    run_side_by_side();
    _exit(0);
  }
  run_side_by_side();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Pool, TheTightestQuotaOfEitherKindOfControlGroupCounts) {
  const auto quota_with = [](const std::map<std::string, std::string>& files) {
    const Scratch root;
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((root.path() / name).parent_path());
      root.write(name, text);
    }
    return cpu_quota(root.path());
  };
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}),
            std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pod/task\n"},
                        {"sys/fs/cgroup/pod/cpu.max", "250000 100000\n"},
                        {"sys/fs/cgroup/pod/task/cpu.max", "800000 100000\n"}}),
            3);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            1);
}

TEST(Pool, RunsEveryNestedTaskOnce) {
  std::vector<std::atomic<int>> runs(35);
  context().parallel_for(7, [&](std::size_t i) {
    context().parallel_for(5, [&](std::size_t j) { ++runs[5 * i + j]; });
  });
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(Pool, TheFirstFailureByIndexWins) {
  const auto fail_from_third = [](std::size_t i) {
    if (i >= 3) throw Error("task ", i);
  };
  for (int round = 0; round < 50; ++round) {
    EXPECT_EQ(error_of([&] { context().parallel_for(100, fail_from_third); }), "task 3");
  }
}

TEST(Boundary, AFailureCarriesItsPath) {
  EXPECT_EQ(failure_of("faulty(throws)"), "faulty: broken on purpose");
  EXPECT_EQ(failure_of("faulty(throws-int)"),
            "faulty: threw something that is not a std::exception");
  EXPECT_THAT(failure_of("tuned(faulty(throws),trials=2)"),
              testing::StartsWith("tuned/trial 1/fold 1/faulty: broken on purpose"));
}

TEST(Boundary, TheHostRefusesWrongAnswers) {
  EXPECT_EQ(failure_of("faulty(short)"), "faulty: returned 39 ranks where 40 were expected");
  EXPECT_EQ(failure_of("faulty(bad-rank)"), "faulty: returned a rank outside 0 to 2");
  EXPECT_EQ(failure_of("faulty(nan)"), "faulty: returned a probability that is negative or NaN");
  EXPECT_THAT(failure_of("faulty(bad-sum)"),
              mentions("faulty: returned probabilities that sum to"));
  EXPECT_EQ(failure_of("ridge+reversed-cuts"),
            "thresholded/reversed-cuts: returned cuts that decrease");
  EXPECT_EQ(failure_of("plain-c(gain=1e308)+round"),
            "thresholded/plain-c: returned a score that is NaN or infinite");
  const Rows rows = synthetic(10, 2, 3);
  EXPECT_EQ(
      error_of([&] { split_rows("leaky-folds", rows.data(), Purpose::evaluation, context()); }),
      "leaky-folds: returned a fold that holds row 1 twice");
}

TEST(Boundary, TheHostRefusesWrongInput) {
  Rows rows = synthetic(20, 2, 3);
  const auto fit = [&](const char* spec) {
    return error_of([&] { fit_component<Regressor>(spec, rows.data(), context()); });
  };
  rows.weights.assign(20, 2);
  EXPECT_THAT(fit("plain-c"), mentions("plain-c: does not take weights"));
  rows.weights.pop_back();
  EXPECT_THAT(fit("knn"), mentions("differ in length"));
  rows.weights.clear();
  const auto fitted = fit_component<Regressor>("knn", rows.data(), context());
  EXPECT_THAT(error_of([&] { static_cast<void>(fitted->predict(Matrix(1, 3), context())); }),
              mentions("fitted on 2 features"));
  rows.ranks[0] = 3;
  EXPECT_THAT(fit("knn"), mentions("rank outside"));
}

TEST(Job, ProgressRisesToOneThroughNestedFits) {
  std::vector<double> seen;
  const Host host(
      1, "", {.progress = [&](std::string_view /*stage*/, double done) { seen.push_back(done); }});
  fit_component<OrdinalModel>("forest(trees=10)+tpe", synthetic(100, 3, 4).data(), host.context());
  ASSERT_GT(seen.size(), 60);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_LT(seen.front(), 0.05);
  EXPECT_NEAR(seen.back(), 1, 1e-9);
}

TEST(Job, EveryLongMethodStopsPartWay) {
  const Rows rows = synthetic(300, 3, 4);
  for (const char* spec : {"forest+round", "ordered-forest", "cumulative-forest", "corn",
                           "ordered-logit", "ridge+tpe", "tuned(knn+round)", "auto"}) {
    std::atomic<int> asked = 0;
    const Host host(0, "", {.cancelled = [&] { return ++asked > 20; }});
    EXPECT_THROW(fit_component<OrdinalModel>(spec, rows.data(), host.context()), Cancelled) << spec;
    EXPECT_LT(asked, 40) << spec;
  }
}

TEST(Job, OnlyATrialIsSilentWhateverItsSeed) {
  const Rows rows = synthetic(20, 2, 3);
  for (const bool trial : {false, true}) {
    Dataset data = rows.data();
    data.detailed = false;
    data.trial = trial;
    const Host host;
    fit_component<OrdinalModel>("faulty(loud=true)", data, host.context());
    EXPECT_EQ(host.said(), trial ? "" : "faulty: is loud");
  }
}

TEST(Job, MessagesNameOptionsInTheHostsWordsAndLeaveUsersTextAlone) {
  const Host host(0, "", {.option_names = {{"--group", "groups"}, {"--ignore", "drop"}}});
  host.context().note("the row's 'a --group b' (--group) needs --ignore 'it's', not --grouping");
  EXPECT_EQ(host.said(), "the row's 'a --group b' (groups) needs drop, not --grouping");
  const Rows rows = synthetic(20, 2, 3);
  const auto split = [&] { split_rows("by-group", rows.data(), Purpose::inner, host.context()); };
  EXPECT_THAT(host.job.reword(error_of(split)), testing::EndsWith(" with groups"));
}

TEST(Job, WhatItFittedOutlivesIt) {
  const Rows rows = synthetic(50, 2, 3);
  const auto model = fit_component<OrdinalModel>("knn(k=1)+round", rows.data(), Host().context());
  EXPECT_EQ(model->predict(rows.features, Host().context()).ranks, rows.ranks);
}

}  // namespace
}  // namespace ordkit::test

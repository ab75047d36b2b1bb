// Runs any installed component from its spec. Hosts and composite plugins use the same calls.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/boundary.hpp"
#include "ordkit/extensions.hpp"
#include "ordkit/interfaces.hpp"

namespace ordkit {
namespace abi {

/// A fitted component that lives in the host.
template <class Interface>
class Remote : public Interface, public UsedColumns {
public:
  template <class... ForInterface>
  Remote(const ordkit_host& host, ordkit_fitted fitted, std::size_t levels,
         ForInterface... arguments)
      : Interface(arguments...),
        self_(fitted.self, host.destroy),
        save_(host.save),
        report_(host.report),
        used_(find_extension<ordkit_used_columns>(&host, ORDKIT_USED_COLUMNS)),
        levels_(levels) {}

  void save(Writer& out) const final {
    out.write_from([&](ordkit_sink state) { ask(save_, state); });
  }
  [[nodiscard]] Report report() const final {
    std::string json;
    ask(report_, sink_into(json));
    return Report::from_json(std::move(json));
  }
  [[nodiscard]] bool uses(std::size_t column) const noexcept final {
    return used_ == nullptr || used_->uses(self_.get(), column) != 0;
  }

protected:
  /// Fills the outputs that `batch` points to.
  void run(MatrixView features, ordkit_batch batch, const Context& context) const {
    batch.size = sizeof batch;
    batch.rows = features.rows();
    batch.columns = features.columns();
    batch.levels = levels_;
    batch.features = features.cells().data();
    const ordkit_host* host = context.host();
    call([&](ordkit_sink error) { return host->predict(host, self_.get(), &batch, error); });
  }

private:
  using Write = decltype(ordkit_host::save);

  void ask(Write function, ordkit_sink out) const {
    call([&](ordkit_sink error) { return function(self_.get(), out, error); });
  }

  std::unique_ptr<void, void (*)(void*)> self_;
  Write save_;
  Write report_;
  const ordkit_used_columns* used_;
  std::size_t levels_;
};

template <class Interface>
class Proxy;

template <>
class Proxy<Regressor> final : public Remote<InPlaceRegressor> {
public:
  Proxy(const Context& context, ordkit_fitted fitted, std::size_t levels)
      : Remote(*context.host(), fitted, levels) {}

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override {
    if (scores.size() != features.rows()) throw Error("the room for scores does not fit the rows");
    ordkit_batch batch{};
    batch.scores = scores.data();
    run(features, batch, context);
  }
};

template <>
class Proxy<ThresholdMapper> final : public Remote<ThresholdMapper> {
public:
  Proxy(const Context& context, ordkit_fitted fitted, std::size_t levels)
      : Remote(*context.host(), fitted, levels), cuts_(levels - 1) {
    ordkit_batch batch{};
    batch.cuts = cuts_.data();
    run({nullptr, 0, 1}, batch, context);
  }

  [[nodiscard]] std::span<const double> cuts() const override { return cuts_; }

private:
  std::vector<double> cuts_;
};

template <>
class Proxy<OrdinalModel> final : public Remote<InPlaceModel>,
                                  public RemoteSamplingError,
                                  public RemoteIntervals {
public:
  Proxy(const Context& context, ordkit_fitted fitted, std::size_t levels)
      : Remote(*context.host(), fitted, levels, levels),
        has_probabilities_(fitted.has_probabilities != 0) {
    find_sampling_error(context.host(), fitted.self);
    find_intervals(context.host(), fitted.self);
  }

  [[nodiscard]] bool has_probabilities() const override { return has_probabilities_; }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    if (out.ranks.size() != features.rows() ||
        out.probabilities.size() != (has_probabilities_ ? features.rows() * levels() : 0)) {
      throw Error("the room for a prediction does not fit the rows and levels");
    }
    ordkit_batch batch{};
    batch.ranks = out.ranks.data();
    if (has_probabilities_) batch.probabilities = out.probabilities.data();
    run(features, batch, context);
  }

private:
  bool has_probabilities_;
};

/// `to_c`, once the lengths that C cannot see are known to agree.
inline ordkit_data checked(const Dataset& data) {
  const auto fits = [](auto items, std::size_t count) {
    return items.empty() || items.size() == count;
  };
  if (data.ranks.size() != data.rows() || !fits(data.weights, data.rows()) ||
      !fits(data.times, data.rows()) || !fits(data.groups, data.rows()) ||
      !fits(data.column_names, data.columns()) || !fits(data.column_sources, data.columns()) ||
      !fits(data.schema, data.columns()) || !fits(data.level_labels, data.levels()) ||
      data.costs.rows() != data.levels() || data.costs.columns() != data.levels()) {
    throw Error("the parts of the dataset differ in length");
  }
  return to_c(data);
}

inline ordkit_folds folds_into(Split& split) {
  const auto add = [](void* target, const size_t* train, size_t train_count, const size_t* test,
                      size_t test_count) noexcept -> ordkit_status {
    try {
      static_cast<Split*>(target)->folds.push_back(
          {.train = {train, train + train_count}, .test = {test, test + test_count}});
      return ORDKIT_OK;
    } catch (...) {
      return ORDKIT_FAILED;
    }
  };
  return {
      .size = sizeof(ordkit_folds), .target = &split, .add = add, .note = sink_into(split.note)};
}

inline void write(const ordkit_folds& out, const Split& split) {
  for (const auto& [train, test] : split.folds) {
    if (out.add(out.target, train.data(), train.size(), test.data(), test.size()) != ORDKIT_OK) {
      throw std::bad_alloc();
    }
  }
  write(out.note, split.note);
}

}  // namespace abi

/// Fits a `Regressor`, `ThresholdMapper` or `OrdinalModel`, such as "knn(k=5)+exact".
template <class Interface>
std::unique_ptr<const Interface> fit_component(const std::string& spec, const Dataset& data,
                                               const Context& context) {
  const ordkit_host* host = context.host();
  const auto request = context.request(static_cast<ordkit_kind>(Interface::kind), spec.c_str());
  const ordkit_data rows = abi::checked(data);
  ordkit_fitted fitted{};
  abi::call([&](ordkit_sink error) { return host->fit(host, &request, &rows, &fitted, error); });
  return std::make_unique<abi::Proxy<Interface>>(context, fitted, data.levels());
}

/// Reads what the `save` of a fitted component wrote. It was fitted on `columns` features.
template <class Interface>
std::unique_ptr<const Interface> load_component(Reader& in, std::size_t columns,
                                                const Context& context) {
  const ordkit_host* host = context.host();
  const auto request = context.request(static_cast<ordkit_kind>(Interface::kind), "");
  const std::string_view bytes = in.text();
  const ordkit_state state{.size = sizeof(ordkit_state),
                           .columns = columns,
                           .levels = in.levels(),
                           .bytes = bytes.data(),
                           .count = bytes.size(),
                           .version = 0,
                           .unused = 0};
  ordkit_fitted fitted{};
  abi::call([&](ordkit_sink error) { return host->load(host, &request, &state, &fitted, error); });
  return std::make_unique<abi::Proxy<Interface>>(context, fitted, in.levels());
}

template <class Interface>
std::unique_ptr<const Interface> load_component(Reader& in, const Context& context) {
  return load_component<Interface>(in, Interface::kind == Kind::mapper ? 1 : in.columns(), context);
}

inline Split split_rows(const std::string& spec, const Dataset& data, Purpose purpose,
                        const Context& context) {
  const ordkit_host* host = context.host();
  const auto request = context.request(ORDKIT_SPLITTER, spec.c_str());
  const ordkit_data rows = abi::checked(data);
  Split split;
  const ordkit_folds folds = abi::folds_into(split);
  abi::call([&](ordkit_sink error) {
    return host->split(host, &request, &rows, purpose == Purpose::inner ? 1 : 0, &folds, error);
  });
  return split;
}

struct Description {
  bool learns = true;
  bool takes_weights = false;
  /// "spec": the shortest text. "resolved": the text with every default. "tree": the spec as JSON.
  /// "tunable": each parameter left open that has a tuning range, with a "pointer" into the tree.
  /// "gives_probabilities": false if it, or a model inside it, is declared to give none.
  /// "formulas": the texts that name columns. "takes_group_column": whether any part declares it.
  /// "keeps_monotone": whether every regressor and model in it does.
  std::string json{};
};

/// Throws `Error` if the spec is wrong, or names something that is not installed.
inline Description describe_component(Kind kind, const std::string& spec, const Context& context) {
  const ordkit_host* host = context.host();
  const auto request = context.request(static_cast<ordkit_kind>(kind), spec.c_str());
  ordkit_traits traits{};
  std::string json;
  abi::call([&](ordkit_sink error) {
    return host->describe(host, &request, &traits, abi::sink_into(json), error);
  });
  return {.learns = traits.learns != 0,
          .takes_weights = traits.takes_weights != 0,
          .json = std::move(json)};
}

}  // namespace ordkit

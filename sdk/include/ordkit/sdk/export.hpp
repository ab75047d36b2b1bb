// ORDKIT_EXPORT(Method) makes a plugin of a class that derives from one of the four interfaces
// and has:
//
//   static constexpr About about{...};
//   struct Options;                                          // see parameters.hpp
//   Method(const Options&, const Dataset&, const Context&);  // fits
//   Method(Reader&, const Context&);                         // loads
//
// A splitter is fitted on nothing, so its one constructor is `Method(const Options&)`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "ordkit/abi.h"
#include "ordkit/components.hpp"
#include "ordkit/interfaces.hpp"
#include "ordkit/sdk/parameters.hpp"

namespace ordkit {

struct About {
  std::string_view name{};     ///< The library is NAME.so.
  std::string_view summary{};  ///< One line.
  /// A spec to show in the help and for `ordkit check` to fit. By default, the bare name.
  std::string_view example{};
  /// Unless this is set, the host refuses weighted rows, so weights are never ignored.
  bool takes_weights = false;
  /// If set, a category comes as one column of codes: encode it with `EncodedRows`, or pass it on
  /// to another component. If not, the host gives indicators in its place.
  bool takes_categories = false;
  /// If set, the column that holds the rows' groups comes as a feature too.
  bool takes_group_column = false;
  /// Unless this is set, the host refuses columns with a `direction`, so none is ever ignored.
  bool keeps_monotone = false;
  /// False if the result ignores the training ranks, which spares a composite its inner folds.
  bool learns = true;
  /// False for a model that never has probabilities, so that a host can tell before fitting.
  bool gives_probabilities = true;
  /// Raise it when `save` changes, and read the older forms by `Reader::version()`.
  std::uint32_t state_version = 1;
};

/// For a family that sees to weights and categories on behalf of its methods.
constexpr About with_any_rows(About about) {
  about.takes_weights = about.takes_categories = true;
  return about;
}

namespace abi {

inline MatrixView features_of(const ordkit_batch& batch) {
  return {batch.features, batch.rows, batch.columns};
}

inline void answer(const Regressor& self, const ordkit_batch& batch, const Context& context) {
  self.predict_into(features_of(batch), {batch.scores, batch.rows}, context);
}

inline void answer(const ThresholdMapper& self, const ordkit_batch& batch,
                   const Context& /*context*/) {
  copy_answer(self.cuts(), std::span(batch.cuts, batch.levels - 1), "cuts");
}

inline void answer(const OrdinalModel& self, const ordkit_batch& batch, const Context& context) {
  const std::size_t levels = self.has_probabilities() ? batch.levels : 0;
  self.predict_into(features_of(batch),
                    {{batch.ranks, batch.rows}, {batch.probabilities, batch.rows * levels}, levels},
                    context);
}

template <class Method>
class Exported {
public:
  /// Null if the declarations throw.
  static const ordkit_plugin* table() noexcept {
    try {
      static const std::string descriptor = describe();
      static const ordkit_plugin plugin = make_table(descriptor.c_str());
      return &plugin;
    } catch (...) {
      return nullptr;
    }
  }

private:
  using Options = typename Method::Options;

  static std::string describe() {
    Parameters parameters;
    Options defaults{};
    defaults.declare(parameters);
    constexpr About about = Method::about;
    return JsonText::object({{"name", about.name},
                             {"kind", name_of(Method::kind)},
                             {"summary", about.summary},
                             {"example", about.example.empty() ? about.name : about.example},
                             {"takes_weights", about.takes_weights},
                             {"takes_categories", about.takes_categories},
                             {"takes_group_column", about.takes_group_column},
                             {"keeps_monotone", about.keeps_monotone},
                             {"learns", about.learns},
                             {"gives_probabilities", about.gives_probabilities},
                             {"state_version", about.state_version},
                             {"parameters", parameters.json()}})
        .text();
  }

  static ordkit_plugin make_table(const char* descriptor) {
    ordkit_plugin plugin{};
    plugin.size = sizeof plugin;
    plugin.abi_version = ORDKIT_ABI_VERSION;
    plugin.descriptor = descriptor;
    if constexpr (Method::kind == Kind::splitter) {
      plugin.split = split;
    } else {
      plugin.fit = fit;
      plugin.load = load;
      plugin.predict = predict;
      plugin.save = save;
      plugin.report = report;
      plugin.destroy = [](void* self) { delete static_cast<Method*>(self); };
      plugin.get_extension = [](const char* name) { return extension_of<Method>(name); };
    }
    return plugin;
  }

  static Options options_from(const ordkit_settings& settings) {
    Parameters parameters(settings);
    Options options{};
    options.declare(parameters);
    return options;
  }

  static const Method& method(const void* self) { return *static_cast<const Method*>(self); }

  static ordkit_fitted hand_over(std::unique_ptr<Method> fitted) {
    ordkit_fitted handle{};
    if constexpr (Method::kind == Kind::model) {
      handle.has_probabilities = fitted->has_probabilities();
    }
    handle.self = fitted.release();
    return handle;
  }

  static ordkit_status fit(const ordkit_host* host, const ordkit_settings* settings,
                           const ordkit_data* data, ordkit_fitted* out, ordkit_sink error) {
    return guard(error, [&] {
      *out =
          hand_over(std::make_unique<Method>(options_from(*settings), from_c(data), Context(host)));
    });
  }

  static ordkit_status load(const ordkit_host* host, const ordkit_state* state, ordkit_fitted* out,
                            ordkit_sink error) {
    return guard(error, [&] {
      const ordkit_state saved = current(state);
      Reader in({static_cast<const char*>(saved.bytes), saved.count},
                {.columns = saved.columns, .levels = saved.levels, .version = saved.version});
      auto loaded = std::make_unique<Method>(in, Context(host));
      in.expect_end();
      *out = hand_over(std::move(loaded));
    });
  }

  static ordkit_status predict(const ordkit_host* host, const void* self, const ordkit_batch* batch,
                               ordkit_sink error) {
    return guard(error, [&] { answer(method(self), current(batch), Context(host)); });
  }

  static ordkit_status save(const void* self, ordkit_sink out, ordkit_sink error) {
    return guard(error, [&] {
      Writer writer;
      method(self).save(writer);
      write(out, writer.bytes());
    });
  }

  static ordkit_status report(const void* self, ordkit_sink out, ordkit_sink error) {
    return guard(error, [&] { write(out, method(self).report().json()); });
  }

  static ordkit_status split(const ordkit_host* host, const ordkit_settings* settings,
                             const ordkit_data* data, std::int32_t inner, const ordkit_folds* out,
                             ordkit_sink error) {
    return guard(error, [&] {
      const Method splitter(options_from(*settings));
      const Purpose purpose = inner != 0 ? Purpose::inner : Purpose::evaluation;
      write(current(out), splitter.split(from_c(data), purpose, Context(host)));
    });
  }
};

}  // namespace abi
}  // namespace ordkit

#define ORDKIT_EXPORT(Method)                          \
  extern "C" const ordkit_plugin* ordkit_plugin_v1() { \
    return ::ordkit::abi::Exported<Method>::table();   \
  }

// How a model reads a source of new rows.
#pragma once

#include <string>
#include <vector>

#include "ordkit/lab/model.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

/// With what the model's own table showed of the format.
std::unique_ptr<Source> open_for(const Model& model, const std::filesystem::path& path,
                                 const ReadOptions& options, const Context& context,
                                 Pace pace = Pace::batches);

struct BoundSource {
  BoundSource(const Model& model, const Source& source);

  /// A caller may add to them, and must take those columns off each batch.
  std::vector<Request> requests;
  Predictor predictor;
};

/// For rows with the model's target. The weights are those that the user names, or else the
/// model's own.
TableOptions labels_for(const Model& model, const Source& source, const std::string& weight,
                        WeightKind weight_kind);

}  // namespace ordkit::lab

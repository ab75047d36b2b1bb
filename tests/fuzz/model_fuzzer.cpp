// The model loader and every plugin's. The input gets a valid checksum, as an attacker would give
// it. Its first byte picks the format.
#include <algorithm>
#include <cmath>

#include "fuzz/host.hpp"
#include "model/envelope.hpp"
#include "ordkit/lab/explain.hpp"
#include "ordkit/lab/render.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace ordkit;
  if (size == 0) return 0;
  return fuzz::feed(bytes, size, [](std::string_view contents, const Job& job) {
    const lab::Model model = lab::Model::from_bytes(
        lab::seal(std::string(contents.substr(1)), contents[0] == 1 ? 1 : 2), job.context());
    Matrix rows(3, model.schema().size(), 0.5);
    std::ranges::fill(rows.row(1), -1e9);
    std::ranges::fill(rows.row(2), std::nan(""));
    static_cast<void>(model.component().predict(rows, job.context()));
    static_cast<void>(model.to_bytes());
    lab::explanation_text(lab::explain(model, {}, job));
  });
}

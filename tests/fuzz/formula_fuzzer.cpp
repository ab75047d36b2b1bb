// The formula parser, and the design matrix that it makes of a small table.
#include <vector>

#include "fuzz/host.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/lab/model.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace ordkit;
  return fuzz::feed(bytes, size, [](std::string_view text, const Job& job) {
    std::vector<std::vector<lab::Frame::Value>> rows;
    for (int i = 0; i < 30; ++i) {
      rows.push_back({0.5 + i * 7 % 13, i % 11 == 0 ? lab::Frame::Value() : 2.0 - i * 3 % 7,
                      concat("s", i % 4), 1.0 * (i * i / 5 % 3)});
    }
    const char* const model =
        text.find('|') == std::string_view::npos ? "ordered-logit" : "mixed-logit";
    const std::string spec = dump_json({{"name", model}, {"parameters", {{"formula", text}}}});
    const lab::Table table = lab::make_table(lab::Frame::from_rows({"x", "z", "s", "y"}, rows),
                                             {.target = "y", .models = {spec}}, job.context());
    static_cast<void>(lab::Model::fit(table, spec, {}, job.context()));
  });
}

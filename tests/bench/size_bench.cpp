// How often each of the linear models' tests rejects a true hypothesis at a nominal 5%.
//
//   size_bench [TABLES]
#include <iomanip>
#include <iostream>

#include "ordkit/host/runtime.hpp"
#include "support/null_tables.hpp"

int main(int argc, char** argv) try {
  using namespace ordkit;
  const std::size_t tables = argc > 1 ? std::stoul(argv[1]) : 4'000;
  const Job job(Runtime({.folders = plugin_folders({})}));
  const std::vector<std::string> tests{"coefficient",    "term",         "all terms",
                                       "variance",       "odds: binary", "odds: number",
                                       "odds: category", "odds: any"};
  std::cout << "| trouble | " << join(tests, " | ") << " |\n|---|"
            << join(tests, "", [](const std::string& /*name*/) { return "---|"; }) << '\n'
            << std::fixed << std::setprecision(1);
  bool do_all_hold = true;
  for (const test::Trouble& trouble : test::troubles()) {
    const auto rates = test::rejection_rates(trouble, tables, job.context());
    std::cout << "| " << trouble.name << " |";
    for (const std::string& name : tests) {
      if (rates.contains(name)) {
        std::cout << ' ' << 100 * rates.at(name);
        do_all_hold = do_all_hold && rates.at(name) >= 0.02 && rates.at(name) <= 0.09;
      }
      std::cout << " |";
    }
    std::cout << '\n' << std::flush;
  }
  return do_all_hold ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

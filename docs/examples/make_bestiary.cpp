// Writes the demo's tables into the working directory. Every monster in them is synthetic.
#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <ordkit/sdk/random.hpp>
#include <ordkit/text.hpp>

namespace {

using ordkit::concat;
using ordkit::Random;

constexpr const char* columns =
    "name,role,hp,ac,attack,damage,fortitude,reflex,will,speed,spell_dc";

/// How a role trades toughness, accuracy, force and wits against each other.
struct Role {
  const char* name;
  double body, guard, force, mind;
};

constexpr std::array roles{Role{"brute", 1, -1, 1, -1}, Role{"soldier", 0, 1, 0, 0},
                           Role{"skirmisher", -0.5, 0.5, 0, 0}, Role{"caster", -1, -1, -1, 1}};

/// `creep` makes later books a little stronger at the same level, as happens in real games.
std::string monster(const std::string& name, int level, double creep, Random& random) {
  const Role& role = roles[random.below(roles.size())];
  const double power = level + creep + 0.2 * random.normal();
  const auto bonus = [&](double base, double per_level, double lean, double noise) {
    return std::lround(base + per_level * power + lean + noise * random.normal());
  };
  const auto amount = [&](double typical, double lean) {
    return std::max(1L, std::lround(typical * std::exp(0.2 * lean + 0.1 * random.normal())));
  };
  const double steps = std::max(power + 2, 0.5);
  return concat(name, ",", role.name, ",", amount(6 * std::pow(steps, 1.33), role.body), ",",
                bonus(14, 1.5, 1.5 * role.guard, 0.9), ",",
                bonus(7, 1.5, role.guard - role.mind, 1.1), ",",
                amount(2 + 1.8 * steps, role.force), ",", bonus(5, 1.4, 2 * role.body, 1.5), ",",
                bonus(5, 1.4, -role.force, 1.8), ",", bonus(4, 1.4, 2 * role.mind, 1.5), ",",
                20 + 5 * random.below(5), ",", role.mind > 0 ? concat(bonus(16, 1.3, 0, 1)) : "");
}

/// Monsters from six books a year, with their dates and levels. Book 0 came out in January 2020.
std::string bestiary(int monsters, int first_book, int books, Random& random) {
  std::string csv = concat(columns, ",published,level\n");
  for (int i = 1; i <= monsters; ++i) {
    const int book = first_book + static_cast<int>(random.below(books));
    const double rarity = 1 - std::sqrt(1 - 0.995 * random.uniform());  // High levels are rare.
    const int level = std::min(static_cast<int>(23 * rarity / 0.93) - 1, 21);
    const int month = 1 + book % 6 * 2;
    csv += concat(monster(concat("Synthetic ", i), level, 0.2 * book / 24, random), ",",
                  2020 + book / 6, month < 10 ? "-0" : "-", month, "-15,", level, "\n");
  }
  return csv;
}

}  // namespace

int main() {
  Random random(2);
  std::ofstream known("synthetic-bestiary.csv");
  known << bestiary(1'800, 0, 24, random);

  std::ofstream fresh("new-monsters.csv");
  fresh << columns << '\n';
  for (const int level : {-1, 2, 6, 11, 17}) {
    fresh << monster(concat("Designed as level ", level), level, 0.2, random) << '\n';
  }

  std::ofstream later("later-monsters.csv");
  later << bestiary(400, 24, 6, random);

  if (!known.flush() || !fresh.flush() || !later.flush()) {
    std::cerr << "cannot write the tables here\n";
    return 1;
  }
  std::cout
      << "Wrote synthetic-bestiary.csv, later-monsters.csv and new-monsters.csv, all made up.\n";
}

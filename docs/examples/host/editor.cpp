// What a game's editor would do: predict from values in memory, and fit a model of its own.
#include <iostream>
#include <ordkit/host/runtime.hpp>
#include <ordkit/lab/model.hpp>

int main(int argc, char** argv) try {
  using namespace ordkit;
  if (argc != 3) throw Error("usage: editor MODEL BESTIARY.csv");
  const Runtime runtime;  // Finds the plugins, and owns the threads.
  const Job job(runtime, {.message = [](const Message& said) { std::cerr << said.text << '\n'; }});
  const Context& context = job.context();

  // Columns are matched by name, and {} is a missing value.
  const lab::Frame ogre = lab::Frame::from_rows(
      {"role", "hp", "ac", "attack", "damage", "fortitude", "reflex", "will", "speed", "spell_dc"},
      {{"brute", 98.0, 20.0, 14.0, 18.0, 14.0, 11.0, 9.0, 25.0, {}}});

  const lab::Model saved = lab::Model::load(argv[1], context);
  std::cout << "saved model: level " << saved.label(saved.predict(ogre, context).ranks[0]) << '\n';

  const lab::Table table = lab::read_table(
      argv[2], {.target = "level", .time = "published", .ignore = {"name"}}, context);
  const lab::Model own = lab::Model::fit(table, "forest(trees=100)+exact", {.seed = 1}, context);
  std::cout << own.spec() << ": level " << own.label(own.predict(ogre, context).ranks[0]) << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

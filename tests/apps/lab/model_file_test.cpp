#include "model/envelope.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/lab/output.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

namespace fs = std::filesystem;
using lab::Model;

fs::path saved_models() { return source_path("fixtures/saved-models"); }

lab::Table sample_table() {
  return lab::read_table(Scratch().write("in.csv", sample_csv()), {.target = "y", .time = "day"},
                         context());
}

std::string load_error(const std::string& bytes) {
  return error_of([&] { Model::from_bytes(bytes, context()); });
}

TEST(ModelFile, NeitherSavingNorThreadsChangeAPrediction) {
  const lab::Table table = sample_table();
  const Host alone(1);
  for (const std::string& spec : every_model()) {
    const Model model = Model::fit(table, spec, {.seed = 3}, context());
    const std::string bytes = model.to_bytes();
    EXPECT_TRUE(Model::fit(table, spec, {.seed = 3}, alone.context()).to_bytes() == bytes) << spec;
    const Model loaded = Model::from_bytes(bytes, alone.context());
    EXPECT_EQ(loaded.predict(table.features, alone.context()),
              model.predict(table.features, context()))
        << spec;
    EXPECT_EQ(loaded.component().report().json(), model.component().report().json()) << spec;
    EXPECT_EQ(bytes.find("/ordkit"), std::string::npos) << "it names a path";
  }
}

TEST(ModelFile, AnyTruncationOrChangedByteIsRefused) {
  const std::string bytes = read(saved_models() / "baseline.ordkit");
  ASSERT_GT(bytes.size(), 100);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THAT(load_error(bytes.substr(0, at)),
                mentions(at < 8 ? "not an ordkit model" : "truncated"));
    std::string altered = bytes;
    altered[at] ^= 1;
    EXPECT_NE(load_error(altered), "");
  }
  EXPECT_THAT(load_error(bytes + "x"), mentions("altered"));
}

TEST(ModelFile, ANewerFormatOrAnAbsentPluginIsNamed) {
  std::string bytes = read(saved_models() / "baseline.ordkit");
  bytes[8] = 3;
  EXPECT_THAT(load_error(bytes), mentions("newer format 3"));

  const std::string third_party =
      Model::fit(sample_table(), "plain-c+round", {}, context()).to_bytes();
  const Job plain{Runtime()};
  EXPECT_THAT(error_of([&] { Model::from_bytes(third_party, plain.context()); }),
              mentions("needs the plugin 'plain-c'", "--plugin-dir"));

  std::string contents(lab::unseal(third_party).contents);
  contents[contents.rfind("plain-c\x01") + 7] = 2;
  EXPECT_THAT(load_error(lab::seal(contents)), mentions("newer version of the plugin 'plain-c'"));
}

TEST(ModelFile, HostileContentsUnderAValidChecksumAreRefusedOrHarmless) {
  const lab::Frame rows =
      lab::Frame::from_rows({"x1", "x2", "site"}, {{0.5, -1.0, "north"}, {{}, 9.0, {}}});
  std::vector<std::string> files;
  for (const Descriptor& about : shipped_plugins()) {
    if (about.kind != Kind::splitter) {
      files.push_back(read(saved_models() / (about.name + ".ordkit")));
    }
  }
  const lab::Table table =
      lab::read_table(saved_models() / "train.csv",
                      {.target = "y", .levels = {"low", "mid", "high", "top"}}, context());
  for (const char* spec :
       {"ridge+round", "knn+round", "ordered-logit", "plain-c+round", "forest(trees=2)+round",
        "ordinal-boost(rounds=2)", "corn(hidden=[4],epochs=1)"}) {
    files.push_back(Model::fit(table, spec, {.detailed = spec[0] == 'r'}, context()).to_bytes());
  }
  for (const std::string& file : files) {
    const auto [format, contents] = lab::unseal(file);
    Random random(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
      std::string hostile(contents);
      // The state is last, so most changes go there.
      const std::size_t from_end = random.below(1 + random.below(hostile.size()));
      hostile[hostile.size() - 1 - from_end] =
          static_cast<char>(std::array{0x00, 0x01, 0x7f, 0xff}[random.below(4)]);
      try {
        static_cast<void>(
            Model::from_bytes(lab::seal(hostile, format), context()).predict(rows, context()));
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 0);
  }
}

TEST(OutputFile, ReplacesAFileOnlyOnCommitAndKeepsItsPermissionsAndLinks) {
  const Scratch folder;
  const fs::path file = folder.write("model", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, folder / "link");
  lab::OutputFile(file).write("abandoned");
  EXPECT_EQ(read(file), "old");
  lab::write_file(folder / "link", "new");
  EXPECT_EQ(read(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(folder.names(), testing::ElementsAre("link", "model"));
  EXPECT_THAT(error_of([&] { const lab::OutputFile clash(folder / "link", {file}); }),
              mentions("also an input"));
}

TEST(SafeText, FormulasAndControlCharactersAreDisarmed) {
  for (const char* plain : {"-1", "++", "-", "+3.5", "A+", "+/-", "a=b", ""}) {
    EXPECT_EQ(lab::csv_cell(plain), plain);
  }
  for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =x"}) {
    EXPECT_EQ(lab::csv_cell(formula), "'" + formula);
  }
  EXPECT_EQ(lab::csv_cell("=a,\"b\""), "\"'=a,\"\"b\"\"\"");
  EXPECT_EQ(lab::printable("a\x1b[2J\u009b\xff\u00e9\n"), "a\\x1b[2J\\x9b\\xff\u00e9\\x0a");
}

}  // namespace
}  // namespace ordkit::test

// The command, as a user runs it.
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {
namespace {

using Words = std::vector<std::string>;

constexpr const char* endless = "tuned(corn(epochs=100000,patience=0),trials=9999)";

void wait_for_trials(const Process& process) {
  while (process.err_so_far().find("fits of") == std::string::npos) std::this_thread::yield();
}

class Cli : public testing::Test {
protected:
  [[nodiscard]] Words on_data(const std::string& verb, const Words& more) const {
    Words words{verb, data, "--target", "y", "--time", "day"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  void fit(const std::string& spec) const {
    ASSERT_EQ(run_ordkit(on_data("fit", {"--model", spec, "-o", model})).status, 0);
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes)
  Scratch folder;
  std::string data = folder.write("rows.csv", sample_csv());
  std::string model = folder / "model.ordkit";
  // NOLINTEND(*-non-private-member-variables-in-classes)
};

TEST_F(Cli, NoOutputGetsTheNameOfAnotherFormat) {
  fit("ordered-logit");
  const Outcome sheet = run_ordkit({"predict", model, data, "-o", folder / "levels.xlsx"});
  EXPECT_EQ(sheet.status, 2);
  EXPECT_THAT(sheet.err, mentions("writes CSV"));
  EXPECT_FALSE(std::filesystem::exists(folder / "levels.xlsx"));
  EXPECT_THAT(run_ordkit({"explain", model, "--report", folder / "page.pdf"}).err,
              mentions("web page"));
}

TEST_F(Cli, ACoverageMayBeAPercentage) {
  fit("conformal(ordered-logit)");
  const auto predict = [&](const char* coverage) {
    return run_ordkit({"predict", model, data, "--interval", coverage});
  };
  EXPECT_EQ(predict("97.5%").out, predict("0.975").out);
  EXPECT_NE(predict("97.5%").out, predict("50%").out);
  EXPECT_THAT(predict("150%").err, mentions("between 0 and 1"));
  EXPECT_THAT(predict("most%").err, mentions("most%"));
}

TEST_F(Cli, ComparesWithTheSettingsThatEachFoldChose) {
  const Outcome outcome = run_ordkit({"compare", data, "--target", "y", "--json", "--split",
                                      "kfold(3)", "--models", "tuned(knn+round,trials=3)"});
  const Json chosen = parse_json(outcome.out)["models"][0]["best_specs"];
  ASSERT_EQ(chosen.size(), 3);
  for (const Json& spec : chosen) EXPECT_THAT(spec.get<std::string>(), testing::StartsWith("knn"));
}

TEST_F(Cli, FitsPredictsAndExplains) {
  fit("ordered-logit");
  const Outcome outcome = run_ordkit({"predict", model, "-", "--proba", "--keep", "name,X1"},
                                     "SITE;name;x2;x1\nnorth;=cmd;0;-3,0\neast;\"a;b\";0;3\n");
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(split(outcome.out, '\n'),
              testing::ElementsAre("name,x1,prediction,p_1,p_2,p_3,p_4",
                                   testing::StartsWith("'=cmd,\"-3,0\",1,0.9"),
                                   testing::StartsWith("\"a;b\",3,4,")));
  EXPECT_THAT(run_ordkit({"explain", model, "--data", data}).out,
              mentions("log-likelihood", "site=north", "importance", "average effect"));
  EXPECT_THAT(run_ordkit({"predict", model, "-"}, "x1,sight\n1,a\n").err,
              mentions("lacks the columns 'x2', 'site'"));
}

TEST_F(Cli, PredictReadsNumbersAsFitWasToldTo) {
  ASSERT_EQ(run_ordkit({"fit", "-", "--target", "y", "--decimal", "comma", "--model",
                        "knn(k=1)+round", "-o", model},
                       "x;y\n900;1\n4.500;2\n")
                .status,
            0);
  const Outcome outcome = run_ordkit({"predict", model, "-"}, "x\n4.400\n\n4,4\n");
  EXPECT_EQ(outcome.out, "prediction\n2\n1\n");
  EXPECT_THAT(outcome.err, mentions("line 3: an empty row"));
}

TEST_F(Cli, ATickBoxWrittenWithThousandsIsKnownAgain) {
  const std::string rows = "bonus;\"\"\"Best\"\" pick\";y\n1.000;1;2\n;2;1\n";
  ASSERT_EQ(run_ordkit({"fit", "-", "--target", "y", "--decimal", "comma", "--ignore",
                        "\"Best\" pick", "--model", "knn(k=1)+round", "-o", model},
                       rows)
                .status,
            0);
  EXPECT_EQ(run_ordkit({"predict", model, "-"}, rows).out, "prediction\n2\n1\n");
}

TEST_F(Cli, AListMayQuoteACommaAndAModelRemembersItsGaps) {
  ASSERT_EQ(
      run_ordkit({"fit", "-", "--target", "y", "--levels", "no,\"so, so\"", "--levels", "yes",
                  "--missing", "", "--missing", "?", "--model", "knn(k=1)+round", "-o", model},
                 "c;x;y\nNA;1;no\nUS;2;so, so\nDE;?;yes\n")
          .status,
      0);
  const Outcome outcome = run_ordkit({"predict", model, "-", "--keep", "prediction"},
                                     "c,x,prediction\nNA,1,a\nUS,2,b\nDE,?,c\n");
  EXPECT_EQ(outcome.out, "prediction_kept,prediction\na,no\nb,\"so, so\"\nc,yes\n");
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Cli, CompareShowsAFailedModelAndFinishesTheRest) {
  const Words words = on_data("compare", {"--plugin-dir", built_path("fixtures/plugins"),
                                          "--models", "faulty(nan)", "knn(k=3)+exact"});
  const Outcome outcome = run_ordkit(words);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, mentions("1  knn(k=3)+exact", "2  baseline",
                                    "failed: fold 1/faulty: returned a probability"));
  Words as_json = words;
  as_json.emplace_back("--json");
  const Json models = parse_json(run_ordkit(as_json).out)["models"];
  EXPECT_TRUE(models[0].contains("error"));
  EXPECT_GT(models[1]["fit_seconds"], 0);
  EXPECT_EQ(models[1]["folds"].size(), 5);
}

TEST_F(Cli, WrongUsageGetsOneLineAndStatusTwo) {
  for (const auto& [words, hint] : std::vector<std::pair<Words, std::string>>{
           {{"comapre"}, "'compare'"},
           {on_data("compare", {"--modles", "x"}), "'--models'"},
           {on_data("compare", {"--ignore", "sight"}), "'site'"},
           {on_data("compare", {"--models", "knn+rond"}), "'round'"},
           {on_data("compare", {"--metric", "kwk"}), "'qwk'"},
           {on_data("compare", {"--split", "kfold", "--test", data}), "excludes"},
           {on_data("compare", {"--missing", "--balance"}), "--missing needs a value"},
           {on_data("compare", {"--seed", "0x10"}), "whole number"},
           {on_data("compare", {"--weight-kind", "counts"}), "needs weights"},
           {on_data("fit", {}), "--output is required"},
           {on_data("fit", {"-o", data}), "also an input"},
           {{"new", "../up", "--kind", "model"}, "cannot name a plugin"},
           {{"plugins", "rigde"}, "'ridge'"}}) {
    const Outcome outcome = run_ordkit(words);
    EXPECT_EQ(outcome.status, 2) << hint;
    EXPECT_THAT(split(outcome.err, '\n'), testing::ElementsAre(mentions(hint)));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(read(data), sample_csv());
}

TEST_F(Cli, ABadFileInAPluginFolderIsNamedAndTheOthersWork) {
  folder.write("junk.so", "text");
  const Outcome outcome = run_ordkit({"plugins", "--json", "--plugin-dir", folder.path()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, mentions("junk.so is skipped"));
  EXPECT_EQ(find(parse_json(outcome.out), "name", "dijkstra")["kind"], "mapper");
}

TEST_F(Cli, AFailedWriteLeavesTheOldFileWhole) {
  fit("baseline");
  const std::string before = read(model);
  Words limited = command(on_data("fit", {"--model", "forest+round", "-o", model}));
  limited.insert(limited.begin(), {"prlimit", "--fsize=2000"});
  const Outcome outcome = Process(limited).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, mentions("cannot write"));
  EXPECT_EQ(read(model), before);
  EXPECT_THAT(folder.names(), testing::ElementsAre("model.ordkit", "rows.csv"));
  EXPECT_EQ(run_ordkit({"predict", model, data, "-o", "/dev/full"}).status, 1);
}

TEST_F(Cli, CtrlCOrAClosedTerminalStopsAFitAndLeavesTheOldFileWhole) {
  folder.write("model.ordkit", "old");
  for (const int signal : {SIGINT, SIGHUP}) {
    Words words = command(on_data("fit", {"--model", endless, "-o", model}));
    words.insert(words.begin(), {"env", "--default-signal"});
    Process process(words);
    wait_for_trials(process);
    process.send(signal);
    EXPECT_EQ(process.wait().status, 128 + signal);
    EXPECT_EQ(read(model), "old");
    EXPECT_THAT(folder.names(), testing::ElementsAre("model.ordkit", "rows.csv"));
  }
}

TEST_F(Cli, ADescriptorIsWrittenWhereItStands) {
  fit("baseline");
  const std::string rows = run_ordkit({"predict", model, data}).out;
  for (const std::string redirection : {"/dev/stdout >>", "/dev/fd/7 7>>"}) {
    const std::string log = folder.write("log", "earlier\n");
    Words words = command({"predict", model, data});
    words.insert(words.begin(), {"sh", "-c", R"("$@" -o )" + redirection + R"("$0")", log});
    EXPECT_EQ(Process(words).wait().status, 0);
    EXPECT_EQ(read(log), "earlier\n" + rows);
  }
}

TEST_F(Cli, ReplacingAFileKeepsItsLinkOwnerAndMode) {
  const std::string target = folder / "target";
  std::filesystem::create_symlink("target", model);
  fit("baseline");
  // Only root can give a file away.
  const uid_t owner = geteuid() == 0 ? 4'321 : geteuid();
  ASSERT_EQ(chown(target.c_str(), owner, getegid()), 0);
  ASSERT_EQ(chmod(target.c_str(), 0640), 0);
  fit("ordered-logit");
  EXPECT_TRUE(std::filesystem::is_symlink(model));
  EXPECT_THAT(read(target), mentions("ordered-logit"));
  struct stat status{};
  ASSERT_EQ(stat(target.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, owner);
  EXPECT_EQ(status.st_mode & ALLPERMS, 0640);
}

TEST_F(Cli, ASecondRunIntoAFolderIsRefusedUntilTheFirstEnds) {
  const auto experiment = [&](const std::string& name, const std::string& spec) {
    return folder.write(
        name, Json{{"data", {{"path", data}, {"target", "y"}}}, {"models", spec}, {"output", "out"}}
                  .dump());
  };
  Process first(command({"run", experiment("first.json", endless)}));
  wait_for_trials(first);
  const Words second{"run", experiment("second.json", "ridge+round")};
  const Outcome refused = run_ordkit(second);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, mentions("another run is writing"));
  first.send(SIGKILL);
  first.wait();
  EXPECT_EQ(run_ordkit(second).status, 0);
}

TEST_F(Cli, AnEmptyValueSwallowsNoOptionAndASeedIsDecimal) {
  ASSERT_EQ(run_ordkit(on_data("fit", {"--missing=", "--balance", "--seed", "010", "--model",
                                       "baseline", "-o", model}))
                .status,
            0);
  const Json saved = parse_json(run_ordkit({"explain", model, "--json"}).out)["provenance"];
  EXPECT_EQ(saved["missing"], Json::array());
  EXPECT_EQ(saved["balance"], true);
  EXPECT_EQ(saved["seed"], 10);
}

TEST_F(Cli, AnEncodingThatHoldsALetterBackLosesNone) {
  fit("baseline");
  const Outcome outcome =
      run_ordkit({"predict", model, "-", "--encoding", "windows-1255", "--keep", "name"},
                 "x1,x2,site,name\n0,0,east,\xe0\xe1");
  EXPECT_THAT(outcome.out, mentions("\u05d0\u05d1,"));
}

TEST_F(Cli, ControlCharactersNeverReachTheTerminal) {
  const std::string hostile =
      folder.write("hostile.csv", "x\x1b[2J,s,y\n1,\x1b]0;a\x07,1\n2,b,1\n3,b,2\n4,b,2\n");
  const Outcome fitted =
      run_ordkit({"fit", hostile, "--target", "y", "--model", "ordered-logit", "-o", model});
  for (const Outcome& outcome : {fitted, run_ordkit({"explain", model}),
                                 run_ordkit({"predict", model, hostile, "--keep", "s"}),
                                 run_ordkit({"compare", hostile, "--target", "s"})}) {
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\x07"), std::string::npos);
    EXPECT_THAT(outcome.out + outcome.err, mentions("\\x1b"));
  }
}

TEST(Docs, TheComponentReferenceIsCurrent) {
  EXPECT_EQ(read(source_path("../docs/components.md")), run_ordkit({"plugins", "--markdown"}).out)
      << "ordkit plugins --markdown > docs/components.md";
}

}  // namespace
}  // namespace ordkit::test

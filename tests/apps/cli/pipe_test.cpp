// `predict MODEL -` as a co-process.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/analysis.hpp"

namespace ordkit::test {
namespace {

/// The command, with a named pipe at each end.
class CoProcess {
public:
  explicit CoProcess(const lab::Model& model, const std::string& options = "") {
    model.save(folder_ / "model");
    for (const char* name : {"in", "out"}) mkfifo((folder_ / name).c_str(), S_IRWXU);
    process_.emplace(std::vector<std::string>{
        "sh", "-c", R"(exec "$0" predict "$1/model" - $2 <"$1/in" >"$1/out")", command({})[0],
        folder_.path(), options});
    in_ = open((folder_ / "in").c_str(), O_WRONLY | O_CLOEXEC);
    out_ = open((folder_ / "out").c_str(), O_RDONLY | O_CLOEXEC);
  }
  CoProcess(const CoProcess&) = delete;
  CoProcess& operator=(const CoProcess&) = delete;
  ~CoProcess() { close(out_); }

  void send(std::string_view text) const {
    ASSERT_EQ(write(in_, text.data(), text.size()), std::ssize(text));
  }

  /// The next line, or what has come of it if the command ends or falls silent.
  [[nodiscard]] std::string line(int milliseconds = 60'000) const {
    std::string text;
    pollfd wanted{.fd = out_, .events = POLLIN, .revents = 0};
    for (char letter = 0;
         poll(&wanted, 1, milliseconds) > 0 && ::read(out_, &letter, 1) == 1 && letter != '\n';) {
      text += letter;
    }
    return text;
  }

  Outcome finish() {
    close(in_);
    return process_.value().wait();
  }

private:
  Scratch folder_;
  std::optional<Process> process_;
  int in_ = -1;
  int out_ = -1;
};

TEST(Pipe, EachRowIsAnsweredBeforeTheNextIsSent) {
  const Analysis fit("ordered-logit", sample_csv(200));
  const std::string csv = sample_csv(30, 4, 2);
  const auto expected = fit.predict(csv, {.probabilities = true});
  for (const char* line_end : {"\n", "\r\n"}) {
    CoProcess command(fit.model, "--proba");
    const std::vector<std::string> lines = split(csv, '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
      command.send(lines[i] + line_end);
      ASSERT_EQ(command.line(), join(expected[i], ","));
    }
    EXPECT_EQ(command.finish().status, 0);
  }
}

TEST(Pipe, ATitleHalfALineAndAnOpenQuoteWaitForTheRest) {
  const Analysis fit("ridge+round", sample_csv(200), {.features = {"x1", "x2"}});
  CoProcess command(fit.model, "--keep note");
  for (const char* piece : {"Monsters\n", "x1;x2;no"}) {
    command.send(piece);
    EXPECT_EQ(command.line(100), "");
  }
  command.send("te\n3;0;\"two\n");
  EXPECT_EQ(command.line(), "note,prediction");
  EXPECT_EQ(command.line(100), "");
  command.send("lines\"\n");
  EXPECT_EQ(command.line(), "\"two");
  EXPECT_EQ(command.line(), "lines\",4");
  EXPECT_EQ(command.finish().status, 0);
}

TEST(Pipe, AColumnIsWarnedOfOnceAndABadRowEndsIt) {
  const Analysis fit("ridge+round", sample_csv(200), {.features = {"x1", "x2"}});
  CoProcess command(fit.model);
  command.send("x1,x2\n");
  EXPECT_EQ(command.line(), "prediction");
  for (int row = 0; row < 3; ++row) {
    command.send("-999,0\n");
    EXPECT_EQ(command.line(), "1");
    EXPECT_EQ(command.line(300), "");
  }
  command.send("tall,0\n");
  const Outcome outcome = command.finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(split(outcome.err, '\n'), testing::ElementsAre(mentions("line 2", "far outside"),
                                                             mentions("line 5", "'tall'")));

  CoProcess lacking(fit.model);
  lacking.send("x1,z\n");
  EXPECT_EQ(lacking.line(), "");
  EXPECT_THAT(lacking.finish().err, mentions("lacks the column 'x2'"));
}

}  // namespace
}  // namespace ordkit::test

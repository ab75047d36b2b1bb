#include "ordkit/host/spec.hpp"

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "support/host.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

class SpecTest : public testing::Test {
protected:
  [[nodiscard]] Spec resolve(const std::string& text, Kind kind = Kind::model) const {
    return resolve_spec(text, kind, host_.runtime.registry());
  }
  [[nodiscard]] std::string error(const std::string& text, Kind kind = Kind::model) const {
    return error_of([&] { static_cast<void>(resolve(text, kind)); });
  }

private:
  Host host_;
};

TEST_F(SpecTest, AllSpellingsOfASpecAreOne) {
  for (
      const char* text :
      {"knn(k=5,p=1)+dijkstra", " knn ( p = 1.0 , k = 5 ) + dijkstra() ", "knn(5,1e+0)+dijkstra",
       "thresholded(mapper=dijkstra,regressor=knn(k=5,p=1))",
       R"j({"name":"thresholded","parameters":{"regressor":"knn(k=5,p=1)","mapper":{"name":"dijkstra"}}})j"}) {
    EXPECT_EQ(resolve(text).text(), "knn(k=5,p=1)+dijkstra") << text;
  }
}

TEST_F(SpecTest, TextReadsBackWithListsQuotesAndDefaults) {
  for (const char* text :
       {"corn(hidden=[128,64])", "corn(hidden=[])", "tuned(knn+exact,trials=50)",
        "tuned(corn(hidden=choice([8],[8,4]),dropout=uniform(0,0.5)))",
        R"j(column(name="a ""b"", (c)")+round)j", "auto(members=[baseline,corn(epochs=3)])"}) {
    EXPECT_EQ(resolve(text).text(), text);
    const std::string full = resolve(text).text(true);
    EXPECT_EQ(resolve(full).text(), full);
  }
  EXPECT_EQ(resolve("knn+round").text(true), "knn(k=10,p=2,weights=distance,scale=zscore)+round");
}

TEST_F(SpecTest, ABooleanReachesItsPlugin) {
  for (const std::string value : {"true", "false"}) {
    const Host host;
    fit_component<OrdinalModel>("faulty(loud=" + value + ")", synthetic(9, 1, 3).data(),
                                host.context());
    EXPECT_EQ(host.said().find("is loud") != std::string::npos, value == "true");
  }
  EXPECT_THAT(error("faulty(loud=2)"), mentions("true or false"));
}

TEST_F(SpecTest, AnUnknownNameGetsTheNearestValidOne) {
  EXPECT_EQ(error("knn+dijksta"),
            "unknown mapper 'dijksta'; did you mean 'dijkstra'? If it is your own, name its folder "
            "with --plugin-dir");
  EXPECT_EQ(error("knn(wieghts=uniform)+round"),
            "knn: unknown parameter 'wieghts'; did you mean 'weights'?");
  EXPECT_EQ(error("knn(scale=minmx)+round"), "knn: unknown scale 'minmx'; did you mean 'minmax'?");
  EXPECT_THAT(error("zzzzzzzzzz", Kind::splitter), mentions("choose from", "'kfold'"));
  EXPECT_THROW(static_cast<void>(resolve("../knn")), UsageError);
}

TEST_F(SpecTest, ValuesAreCheckedAgainstTheirDeclarations) {
  EXPECT_EQ(error("knn(k=0)+round"), "knn: k must be a whole number from 1 to 10000, not '0'");
  for (const char* text :
       {"knn(k=2.5)+round", "knn(p=nan)+round", "knn(k=[1])+round", "knn(k=x(1))+round",
        "corn(hidden=[1,1,1,1,1,1,1,1,1])", "corn(hidden=[1000000])", "forest(trees=1e9)+round"}) {
    EXPECT_THAT(error(text), mentions("must be")) << text;
  }
  EXPECT_THAT(error("knn(k=1,k=2)+round"), mentions("k is given twice"));
  EXPECT_THAT(error("knn"), mentions("knn is a regressor", "knn+round"));
  EXPECT_THAT(error("round+knn"), mentions("round is a mapper"));
  EXPECT_THAT(error("tuned(knn(k=uniform(9,3))+round)"), mentions("the lower first"));
  EXPECT_THAT(error("tuned(knn(k=uniform(0,3))+round)"), mentions("knn: k", "0"));
  EXPECT_THAT(error("tuned(corn(dropout=loguniform(0,0.5)))"), mentions("above 0"));
  EXPECT_THAT(error("tuned(knn(scale=uniform(none,zscore))+round)"), mentions("choice(...)"));
  EXPECT_THAT(error("tuned"), mentions("tuned needs a model"));
}

TEST_F(SpecTest, BadSyntaxAndDeepNestingAreRefused) {
  for (const char* text : {"", "knn(", "knn+", "knn(k=)", "knn)", "a+b+c", "column(name='x"}) {
    EXPECT_THAT(error(text), mentions("cannot read the spec")) << text;
  }
  EXPECT_THAT(error("{\"name\":"), mentions("invalid JSON"));
  EXPECT_THAT(error(R"({"name":"corn","epochs":3})"), mentions("\"parameters\""));
  std::string deep;
  for (int i = 0; i < 5'000; ++i) deep += "tuned(";
  EXPECT_THAT(error(deep), mentions("nests at most 16"));
}

TEST_F(SpecTest, OnlyOpenParametersAreTunable) {
  const Json tunable =
      parse_json(resolve("knn(k=3,scale=none)+round").description_json())["tunable"];
  ASSERT_EQ(tunable.size(), 2);
  EXPECT_EQ(tunable[0]["pointer"], "/parameters/regressor/parameters/p");
  EXPECT_EQ(tunable[1]["name"], "knn.weights");
}

}  // namespace
}  // namespace ordkit::test

#include "support/reading.hpp"

namespace ordkit::test {
namespace {

using testing::ElementsAre;

TEST(Times, DatesInTheUsualSpellingsAreOneTime) {
  const auto times = [](const std::string& first, const std::string& second,
                        lab::DateOrder order = {}) {
    return read_text(concat("t;x;y\n", first, ";1;1\n", second, ";2;2\n"),
                     {.time = "t", .read = {.dates = order}})
        .times.keys;
  };
  constexpr std::int64_t day = 19'755 * ticks_per_time_unit;  // 2 February 2024
  for (const char* text :
       {"2024-02-02", "2024/2/2", "02.02.2024", "2/2/2024", "2 Feb 2024", "February 2, 2024",
        "02-Feb-24", "2024-02-02 00:00", "2024-02-02T00:00:00.000000001Z",
        "2024-02-02T05:30:00+05:30", "2024-02-01 16:00:00 -0800", "2/2/2024 12:00 AM",
        "2024/02/02 1:00:00 AM GMT+1", "20240202"}) {
    EXPECT_THAT(times(text, "2024-02-03 12:00:00"), ElementsAre(day, day + 1'500'000)) << text;
  }
  EXPECT_THAT(times("2019", "2020,5"), ElementsAre(2'019'000'000, 2'020'500'000));
  EXPECT_EQ(times("01/02/2024", "13/02/2024")[0], day - ticks_per_time_unit);
  EXPECT_EQ(times("02/01/2024", "02/13/2024")[0], day - ticks_per_time_unit);
  EXPECT_EQ(times("02/01/2024", "02/03/2024", lab::DateOrder::month_first)[0],
            day - ticks_per_time_unit);
  EXPECT_THAT(error_of([&] { times("02/02/2024", "02/03/2024"); }),
              mentions("line 3, column 't': '02/03/2024'", "--dates"));
  EXPECT_THAT(error_of([&] { times("2024-02-02", ""); }),
              mentions("line 3, column 't'", "missing"));
  for (const char* text : {"soon", "2024-13-05", "2024-02-45", "2024-02-02 10:00:99999999999",
                           "2024-02-02 10:00-)35"}) {
    EXPECT_THAT(error_of([&] { times("2024-02-02", text); }), mentions("line 3", "not a date"));
  }

  const Host host;
  const auto invalid = read_text("t,x,y\n2020-12-31,1,1\n2020-13-15,2,2\n2021-01-01,3,1\n",
                                 {.time = "t"}, host.context())
                           .times.keys;
  EXPECT_TRUE(invalid[0] < invalid[1] && invalid[1] < invalid[2]);
  EXPECT_THAT(host.said(), mentions("line 3, column 't': '2020-13-15' is not on the calendar"));
}

std::vector<std::int64_t> days_of(const std::vector<std::string>& times,
                                  lab::DateOrder order = {}) {
  std::string text = "t,x,y\n";
  for (std::size_t i = 0; i < times.size(); ++i) text += concat(times[i], ",", i, ",", i % 2, "\n");
  std::vector<std::int64_t> days =
      read_text(text, {.time = "t", .read = {.dates = order}}).times.keys;
  for (std::int64_t& day : days) day /= ticks_per_time_unit;
  return days;
}

TEST(Times, AMonthQuarterOrWeekIsItsFirstDay) {
  const std::int64_t day = 19'814;  // Monday, 1 April 2024
  EXPECT_THAT(days_of({"2024-04", "Apr-24", "2024 Apr", "2024Q2", "Q2 2024", "2024-W14"}),
              testing::Each(day));
  for (const char* text : {"Apr 24", "2024Q5", "2024-W53"}) {
    EXPECT_THAT(error_of([&] { days_of({"2024-04", text}); }), mentions("line 3", "not a date"));
  }
}

TEST(Times, DaysWithoutAYearAreNotTakenForMonths) {
  EXPECT_EQ(days_of({"Dec-23", "Jan-24"}), days_of({"2023-12", "2024-01"}));
  EXPECT_THAT(error_of([] { days_of({"Nov-29", "Nov-30", "Dec-01"}); }),
              mentions("'Nov-29'", "years in full"));
}

TEST(Times, DigitsAloneAreDatesOnlyIfAllOfThemAre) {
  const auto expected = days_of({"2020-12-02", "2021-01-15"});
  EXPECT_EQ(days_of({"20201202", "20210115"}), expected);
  EXPECT_EQ(days_of({"02122020", "15012021"}), expected);
  EXPECT_EQ(days_of({"12022020", "1152021"}), expected);
  EXPECT_THAT(error_of([] { days_of({"02122020", "05012021"}); }), mentions("line 2", "--dates"));
  EXPECT_EQ(days_of({"02122020", "05012021"}, lab::DateOrder::day_first)[0], expected[0]);
  EXPECT_THAT(days_of({"20201202", "20201299"}), ElementsAre(20'201'202, 20'201'299));
}

}  // namespace
}  // namespace ordkit::test

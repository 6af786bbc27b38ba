#include "model/compare/verdict.h"

#include <gmock/gmock.h>

#include <random>

namespace stagescope::testing {
namespace {

std::optional<MeasuredChange> changeBetween(const std::vector<double>& before,
                                            const std::vector<double>& after) {
    std::vector<Measurement> was, is;
    const auto whenQuiet = [](double value) { return Measurement{value}; };
    std::ranges::transform(before, std::back_inserter(was), whenQuiet);
    std::ranges::transform(after, std::back_inserter(is), whenQuiet);
    return MeasuredChange::between(was, is);
}

TEST(MeasuredChange, WhatABusierMachineAddsIsNoChange) {
    const auto change = MeasuredChange::between({{1, 0}, {1.1, 0.2}, {1.05, 0.1}, {1, 0}},
                                                {{1.2, 0.4}, {1.3, 0.55}, {1.26, 0.5}, {1.16, 0.3}});
    EXPECT_NEAR(change->after / change->before, 1, 0.03);
    EXPECT_FALSE(change->isSure());
}

TEST(MeasuredChange, OfFewValuesIsWelchsIntervalOfTheLogarithms) {
    // The logarithms are 0, 1, 2 and 1, 2, 3, and Student's t for 4 degrees of freedom is 2.776.
    const auto change = changeBetween({1, std::exp(1), std::exp(2)}, {std::exp(1), std::exp(2), std::exp(3)});
    EXPECT_NEAR(std::log(change->low), 1 - 2.776 * std::sqrt(2.0 / 3), 0.005);
    EXPECT_NEAR(std::log(change->high), 1 + 2.776 * std::sqrt(2.0 / 3), 0.005);
    EXPECT_FALSE(changeBetween({1}, {1, 2}));
    EXPECT_FALSE(changeBetween({0, 1}, {1, 2}));
    EXPECT_EQ(changeBetween({6, 6}, {2, 2})->inWords(), "3.0× faster (3.0 to 3.0)");
}

TEST(MeasuredChange, ItsIntervalHoldsTheTruthNineteenTimesInTwenty) {
    std::mt19937 random(1);
    std::lognormal_distribution noise(0.0, 0.1);
    int held = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        std::vector<double> before(7), after(5);
        for (double& value : before) value = noise(random);
        for (double& value : after) value = 1.2 * noise(random);
        const auto change = changeBetween(before, after);
        held += change->low < 1.2 && change->high > 1.2 ? 1 : 0;
    }
    EXPECT_THAT(held, ::testing::AllOf(::testing::Gt(925), ::testing::Lt(980)));
}

TEST(Verdict, WithoutRepeatsOnlyAChangeFarBeyondNoiseOrBorneOutByCountsGetsOne) {
    EXPECT_EQ((Evidence{.before = 1.8, .after = 0.012, .recount = 0}.verdict()), "faster");
    EXPECT_EQ((Evidence{.before = 0.012, .after = 1.8}.verdict()), "slower");
    EXPECT_EQ((Evidence{.before = 1, .after = 2.2, .recount = 0}.verdict()), "unconfirmed");
    EXPECT_EQ((Evidence{.before = 0.05, .after = 0.028, .recount = 0.5}.verdict()), "counts changed");
    EXPECT_EQ((Evidence{.before = 0.5, .after = 0.28, .recount = 0.5}.verdict()), "faster");
}

TEST(Verdict, AStageThatOnlyHadToShareItsCoresIsNotSlower) {
    EXPECT_EQ((Evidence{.before = 1, .after = 3, .isStage = true, .recount = 0, .ownChange = 0.1}.verdict()),
              "unconfirmed");
    EXPECT_EQ((Evidence{.before = 1, .after = 3, .isStage = true, .recount = 0, .ownChange = 1.9}.verdict()),
              "slower");
}

}  // namespace
}  // namespace stagescope::testing

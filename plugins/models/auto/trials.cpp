#include "trials.hpp"

namespace ordkit::mixing {
namespace {

/// Averaging over the folds steadies a small model. A large one is steady already, and its copies
/// would make the file large and prediction slow.
bool is_worth_keeping(const OrdinalModel& model) {
  constexpr std::size_t most_bytes = 200'000;
  Writer out;
  model.save(out);
  return out.bytes().size() <= most_bytes;
}

}  // namespace

Trials::Trials(const std::vector<std::string>& specs, const Dataset& data, const Decision& decision,
               const Context& context)
    : data_(data),
      decision_(decision),
      split_(folds_holding_out(4'000, inner_folds(data, context))) {
  constexpr std::size_t rows_to_judge_by = 500;
  note = split_.note;
  for (const std::string& spec : specs) members.push_back({spec});
  const Context each = context.part("", 1 / static_cast<double>(specs.size()));
  std::size_t first_folds = 0;
  for (std::size_t rows = 0; first_folds < folds() && (rows < rows_to_judge_by || first_folds < 2);
       ++first_folds) {
    rows += split_.folds[first_folds].test.size();
  }
  run_until(first_folds, each);
  // The other folds are spared a member that adds nothing on these.
  for (Member& member : members) member.is_running = member.weight > 0;
  run_until(folds(), each);
}

void Trials::run_until(std::size_t fold_count, const Context& context) {
  folds_done_ = fold_count;
  while (true) {
    std::vector<std::pair<Member*, std::size_t>> tasks;
    for (Member& member : members) {
      while (member.is_running && member.folds.size() < fold_count) {
        tasks.emplace_back(&member, member.folds.size());
        member.folds.emplace_back();
      }
    }
    if (tasks.empty()) return;
    context.parallel_for(tasks.size(), [&](std::size_t task) {
      const auto [member, fold] = tasks[task];
      member->folds[fold] = attempt(member->spec, fold, context);
    });
    drop_failures();
    if (std::ranges::any_of(members, &Member::is_running)) {
      weigh();
      return;
    }
    for (Member& member : members) member.is_running = true;
  }
}

Attempt Trials::attempt(const std::string& spec, std::size_t fold, const Context& context) const {
  Attempt result;
  try {
    result.model = fit_fold<OrdinalModel>(spec, data_, split_, fold, context);
    result.probabilities =
        result.model->predict(gather_rows(data_.features, split_.folds[fold].test), context)
            .probabilities;
  } catch (const Error& failure) {
    return {.failure = failure.what()};
  }
  if (!result.model->has_probabilities()) {
    throw Error("every member must give probabilities, and ", spec, " gives none");
  }
  if (!is_worth_keeping(*result.model)) result.model.reset();
  return result;
}

/// Throws if none would be left.
void Trials::drop_failures() {
  for (auto member = members.begin(); member != members.end();) {
    const auto failed =
        std::ranges::find_if_not(member->folds, &std::string::empty, &Attempt::failure);
    if (failed == member->folds.end()) {
      ++member;
      continue;
    }
    if (members.size() == 1) throw Error(failed->failure);
    failures.push_back(concat(member->spec, " failed, and is left out: ", failed->failure));
    member = members.erase(member);
  }
}

void Trials::weigh() {
  std::vector<const Member*> running;
  for (const Member& member : members) {
    if (member.is_running) running.push_back(&member);
  }
  Errors errors(running.size());
  std::vector<std::span<const double>> rows(running.size());
  for (std::size_t f = 0; f < folds_done_; ++f) {
    const std::vector<std::size_t>& test = split_.folds[f].test;
    for (std::size_t i = 0; i < test.size(); ++i) {
      for (std::size_t m = 0; m < running.size(); ++m) {
        rows[m] = running[m]->folds[f].probabilities.row(i);
      }
      errors.add(rows, data_.rank(test[i]), data_.weight(test[i]));
    }
  }
  const std::vector<double> weights = errors.select();
  rps = errors.score(weights);
  held_out = mix(running, weights);
  mae = mean_absolute_error(data_, held_out);
  std::size_t m = 0;
  for (Member& member : members) {
    if (!member.is_running) continue;
    member.weight = weights[m];
    member.rps = errors.score_alone(m++);
    member.mae = mean_absolute_error(data_, mix({&member}, {1}));
  }
}

std::vector<HeldOutPrediction> Trials::mix(const std::vector<const Member*>& some,
                                           const std::vector<double>& weights) const {
  std::vector<HeldOutPrediction> mixtures;
  for (std::size_t f = 0; f < folds_done_; ++f) {
    const std::vector<std::size_t>& test = split_.folds[f].test;
    Matrix mixed(test.size(), data_.levels());
    for (std::size_t m = 0; m < some.size(); ++m) {
      const auto part = some[m]->folds[f].probabilities.cells();
      for (std::size_t i = 0; i < part.size(); ++i) mixed.cells()[i] += weights[m] * part[i];
    }
    mixtures.push_back({test, decision_.decide(std::move(mixed))});
  }
  return mixtures;
}

}  // namespace ordkit::mixing

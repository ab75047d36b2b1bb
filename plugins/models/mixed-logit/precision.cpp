#include "precision.hpp"

#include <algorithm>

namespace ordkit::linear {

template <class Visit>
void Precision::for_links(Index group, const Visit& visit) const {
  const auto starts = groups_.link_starts.begin() + group;
  for (std::size_t link = starts[0]; link < starts[1]; ++link) {
    visit(link, groups_.link_effects[link]);
  }
}

Precision::Precision(const Groups& groups, const ArrayXd& curvatures, VectorXd deviations)
    : groups_(groups),
      head_(groups.factors[groups.head]),
      deviations_(std::move(deviations)),
      diagonal_(ArrayXd::Ones(head_.count())),
      ratios_(groups.link_effects.size()) {
  const double of_head = deviation(groups.head);
  for (Index i = 0; i < groups.rows(); ++i) {
    diagonal_[head_.groups.of_row[i]] += of_head * of_head * curvatures[i];
  }
  std::vector<MatrixXd> rest;
  for (const std::vector<Index>& effects : groups.parts) {
    rest.emplace_back(MatrixXd::Identity(std::ssize(effects), std::ssize(effects)));
  }
  for (const std::size_t f : groups.tail) {
    for (Index i = 0; i < groups.rows(); ++i) {
      const double scaled = deviation(f) * curvatures[i];
      const Index effect = groups.factors[f].effect(i);
      ratios_[groups.link_of[f][i]] += of_head * scaled;
      for (const std::size_t other : groups.tail) {
        if (other > f) break;
        rest[part(effect)](place(effect), place(groups.factors[other].effect(i))) +=
            deviation(other) * scaled;
      }
    }
  }
  // What is left once the head is eliminated: the Schur complement.
  for (Index group = 0; group < head_.count(); ++group) {
    const std::size_t end = groups.link_starts[group + 1];
    for_links(group, [&](std::size_t link, Index effect) {
      const double ratio = ratios_[link] / diagonal_[group];
      double* const column = &rest[part(effect)](0, place(effect));
      for (std::size_t later = link; later < end; ++later) {
        column[place(groups.link_effects[later])] -= ratio * ratios_[later];
      }
      ratios_[link] = ratio;
    });
  }
  for (MatrixXd& matrix : rest) parts_.emplace_back(std::move(matrix));
}

bool Precision::is_positive_definite() const {
  return (diagonal_ > 0).all() && std::ranges::all_of(parts_, &Cholesky::is_positive_definite);
}

double Precision::log_determinant() const {
  double sum = diagonal_.log().sum();
  for (const Cholesky& factor : parts_) sum += factor.log_determinant();
  return sum;
}

VectorXd Precision::solve(VectorXd right) const {
  auto of_head = right.segment(head_.first_effect, head_.count()).array();
  for (Index group = 0; group < head_.count(); ++group) {
    for_links(group, [&](std::size_t link, Index effect) {
      right[effect] -= ratios_[link] * of_head[group];
    });
  }
  of_head /= diagonal_;
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    const std::span<const Index> effects = groups_.parts[p];
    VectorXd some(effects.size());
    for (Index k = 0; k < some.size(); ++k) some[k] = right[effects[k]];
    some = parts_[p].solve(std::move(some));
    for (Index k = 0; k < some.size(); ++k) right[effects[k]] = some[k];
  }
  for (Index group = 0; group < head_.count(); ++group) {
    for_links(group, [&](std::size_t link, Index effect) {
      of_head[group] -= ratios_[link] * right[effect];
    });
  }
  return right;
}

/// Only the entries of H^-1 where H has one are needed (Takahashi, Fagan and Chen, 1973).
Leverages Precision::leverages(const Context& context) const {
  Leverages found{std::vector(groups_.factors.size(), ArrayXd(groups_.rows())),
                  VectorXd(groups_.effects)};
  std::vector<MatrixXd> inverses;
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    inverses.push_back(parts_[p].inverse(context));
    for (const Index effect : groups_.parts[p]) {
      found.variances[effect] = inverses[p](place(effect), place(effect));
    }
  }
  std::vector<double> at_links(ratios_.size());
  for (Index group = 0; group < head_.count(); ++group) {
    double variance = 1 / diagonal_[group];
    for_links(group, [&](std::size_t link, Index effect) {
      const double* const column = &inverses[part(effect)](0, place(effect));
      double sum = 0;
      for_links(group, [&](std::size_t other, Index tied) {
        sum += column[place(tied)] * ratios_[other];
      });
      at_links[link] = -sum;
      variance += ratios_[link] * sum;
    });
    found.variances[head_.first_effect + group] = variance;
  }

  ArrayXd& of_head = found.by_factor[groups_.head];
  for (Index i = 0; i < groups_.rows(); ++i) {
    of_head[i] = deviation(groups_.head) * found.variances[head_.effect(i)];
  }
  for (const std::size_t f : groups_.tail) {
    for (Index i = 0; i < groups_.rows(); ++i) {
      const Index effect = groups_.factors[f].effect(i);
      const double with_head = at_links[groups_.link_of[f][i]];
      of_head[i] += deviation(f) * with_head;
      double sum = deviation(groups_.head) * with_head;
      for (const std::size_t other : groups_.tail) {
        sum += deviation(other) *
               inverses[part(effect)](place(effect), place(groups_.factors[other].effect(i)));
      }
      found.by_factor[f][i] = sum;
    }
  }
  return found;
}

}  // namespace ordkit::linear

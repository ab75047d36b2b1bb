#include "ordkit/linear/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ordkit::linear {
namespace {

double within(double limit, double value) { return std::min(std::max(value, -limit), limit); }

bool write_indicators(const std::vector<double>& levels, double cell, double* out) {
  const double level = std::isnan(cell) ? Variable::empty_level : cell;
  const auto found = std::ranges::lower_bound(levels, level);
  if (found == levels.end() || *found != level) return false;
  std::fill_n(out, levels.size(), 0);
  out[found - levels.begin()] = 1;
  return true;
}

}  // namespace

Variable Variable::read(Reader& in) {
  Variable variable{
      in.read<std::size_t>(), in.choice(Kind::monotone_log), in.read<double>(),     Basis(in),
      in.vector<double>(),    in.vector<double>(),           std::string(in.text())};
  std::size_t width = 1;
  if (variable.kind == Kind::curves) width = variable.basis.width();
  if (variable.kind == Kind::factor) width = variable.levels.size();
  Reader::require(
      variable.column < in.columns() && variable.width() == width && all_finite(variable.means),
      "a variable");
  return variable;
}

void Variable::save(Writer& out) const {
  out.write(column, kind, shift, basis, levels, means, outside_domain);
}

bool Variable::write(double cell, double* out) const {
  if (kind == Kind::number && !std::isnan(cell)) {
    *out = cell + shift;
  } else if ((kind == Kind::log && cell + shift > 0) ||
             (kind == Kind::monotone_log && !std::isnan(cell))) {
    *out = std::log(std::max(cell + shift, std::numeric_limits<double>::denorm_min()));
  } else if (kind == Kind::curves && !std::isnan(cell)) {
    basis.write(cell, out);
  } else if (kind == Kind::flag) {
    *out = std::isnan(cell) ? 1 : 0;
  } else if (kind != Kind::factor || !write_indicators(levels, cell, out)) {
    std::ranges::copy(means, out);
    return false;
  }
  return true;
}

Inputs::Inputs(Encoder encoder)
    : encoder_(std::move(encoder)), first_product_(1 + encoder_.width()) {}

Inputs::Inputs(Reader& in) : Inputs(Encoder(in)) {
  for (std::size_t left = in.count(); left > 0; --left) add_variable(Variable::read(in));
  slots_ = in.vector<std::uint32_t>();
  ends_ = in.vector<std::uint32_t>();
  scales_ = in.vector<Scale>(ends_.size());
  Reader::require(
      std::ranges::all_of(slots_, [&](std::uint32_t slot) { return slot < slot_count_; }) &&
          std::ranges::adjacent_find(ends_, std::greater_equal{}) == ends_.end() &&
          (ends_.empty() || (ends_.front() > 0 && ends_.back() == slots_.size())),
      "a term");
}

void Inputs::save(Writer& out) const {
  out.write(encoder_, variables_.size());
  for (const Variable& variable : variables_) out.write(variable);
  out.write(slots_, ends_, scales_);
}

std::uint32_t Inputs::add_variable(Variable variable) {
  const auto first = static_cast<std::uint32_t>(slot_count_);
  slot_count_ += variable.width();
  variables_.push_back(std::move(variable));
  return first;
}

void Inputs::add_product(std::span<const std::uint32_t> slots) {
  slots_.insert(slots_.end(), slots.begin(), slots.end());
  ends_.push_back(static_cast<std::uint32_t>(slots_.size()));
  scales_.emplace_back();
}

bool Inputs::uses(std::size_t column) const {
  return encoder_.uses(column) || std::ranges::count(variables_, column, &Variable::column) > 0;
}

bool Inputs::write_products(std::span<const double> row, double* out) const {
  double* const numbers = out + width();
  bool is_known = true;
  double* next = numbers;
  for (const Variable& variable : variables_) {
    is_known &= variable.write(row[variable.column], next);
    next += variable.width();
  }
  out += first_product_;
  std::size_t at = 0;
  for (const std::uint32_t end : ends_) {
    double product = numbers[slots_[at]];
    while (++at < end) product = within(1e300, product * numbers[slots_[at]]);
    *out++ = product;
  }
  return is_known;
}

bool Inputs::write(std::span<const double> row, double* out) const {
  out[0] = 1;
  encoder_.write(row, out + 1);
  const bool is_known = write_products(row, out);
  out += first_product_;
  for (const auto& [origin, factor] : scales_) {
    *out = within(Scaler::limit<double>, (*out - origin) * factor);
    ++out;
  }
  return is_known;
}

}  // namespace ordkit::linear

// Runs the host's work for Python: without the GIL, stopped by Ctrl-C, and with its messages passed
// on.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <vector>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/matrix.hpp"

namespace ordkit::python {

namespace nb = nanobind;

/// Arrays of any other type or layout are converted on the way in.
template <class T, std::size_t Dimensions = 1>
using Array = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const std::optional<Array<T>>& array) {
  return array ? std::span(array->data(), array->size()) : std::span<const T>();
}

inline MatrixView view_of(const Array<double, 2>& array) {
  return {array.data(), array.shape(0), array.shape(1)};
}

inline nb::bytes to_python(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

/// A NumPy array that takes over `items`.
template <class T>
nb::ndarray<nb::numpy, T> to_numpy(std::vector<T> items,
                                   std::initializer_list<std::size_t> shape = {}) {
  auto owned = std::make_unique<std::vector<T>>(std::move(items));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  std::vector<T>& kept = *owned.release();
  return {kept.data(), shape.size() > 0 ? shape : std::initializer_list<std::size_t>{kept.size()},
          owner};
}

inline nb::ndarray<nb::numpy, double> to_numpy(Matrix matrix) {
  const std::size_t rows = matrix.rows();
  const std::size_t columns = matrix.columns();
  return to_numpy(std::move(matrix).release(), {rows, columns});
}

class Session {
public:
  /// `tell(is_warning, text)` is called for each message, on the thread that asked for the work.
  Session(Runtime runtime, nb::callable tell, OptionNames option_names)
      : runtime_(std::move(runtime)),
        tell_(std::move(tell)),
        option_names_(std::move(option_names)) {}

  [[nodiscard]] const Registry& registry() const { return runtime_.registry(); }

  /// `work(job)` must not touch Python objects.
  template <class Work>
  auto run(const Work& work) const {
    std::atomic<bool> interrupted = false;
    const Job job(runtime_,
                  {.cancelled = [&] { return interrupted.load(); }, .option_names = option_names_});
    // Python runs signal handlers only on its own thread, which must therefore be free to wait.
    auto result = std::async(std::launch::async, [&] { return work(job); });
    while (!finishes_soon(result)) {
      if (!interrupted && PyErr_CheckSignals() != 0) interrupted = true;
    }
    if (interrupted) throw nb::python_error();
    tell(job.messages());
    return in_our_words([&] { return result.get(); });
  }

  /// For work that is too short to need a thread, or to be stopped.
  [[nodiscard]] std::unique_ptr<Job> job() const {
    return std::make_unique<Job>(runtime_, Observer{.option_names = option_names_});
  }

  void tell(const std::vector<Message>& messages) const {
    for (const auto& [severity, text] : messages) tell_(severity == Severity::warning, text);
  }

  /// What `work()` gives. A failure's message gets Python's names for options.
  template <class Work>
  auto in_our_words(const Work& work) const {
    try {
      return work();
    } catch (const Error& failure) {
      throw Error(reword(failure.what(), option_names_));
    }
  }

private:
  template <class Future>
  static bool finishes_soon(const Future& result) {
    const nb::gil_scoped_release release;
    return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  }

  Runtime runtime_;
  nb::callable tell_;
  OptionNames option_names_;
};

void bind_answers(nb::module_& module, nb::class_<lab::Model>& model);
void bind_components(nb::module_& module);
void bind_contests(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_tables(nb::module_& module);

}  // namespace ordkit::python

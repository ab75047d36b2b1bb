// The C functions of `ordkit_host`. Each finds its `Call`, and lets no exception out.
#include <atomic>
#include <memory>

#include "call.hpp"
#include "instance.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/spec.hpp"
#include "pool.hpp"

namespace ordkit {
namespace {

/// For services whose failure needs no words.
constexpr ordkit_sink discard{
    .target = nullptr,
    .write = [](void*, const void*, size_t) -> ordkit_status { return ORDKIT_OK; }};

const Instance& instance(const void* self) { return *static_cast<const Instance*>(self); }

ordkit_fitted hand_over(std::unique_ptr<Instance> made) {
  const bool has_probabilities = made->has_probabilities();
  return {.self = made.release(), .has_probabilities = has_probabilities ? 1 : 0, .reserved = 0};
}

/// A plugin may be older or newer than the host, so nothing that it gives is read in place.
template <class Struct>
Struct received(const Struct* given) {
  if (given->size == 0) throw Error("gave the host a struct whose size is not set");
  return abi::current(given);
}

ordkit_status parallel_for(const ordkit_host* host, size_t count, void (*task)(void*, size_t),
                           void* closure) {
  return abi::guard(discard, [&] {
    const Call& call = Call::of(host);
    std::atomic<bool> skipped = false;
    call.pool().run(count, [&](size_t index) {
      if (call.cancelled()) skipped = true;
      if (!skipped) task(closure, index);
      return !skipped;
    });
    if (skipped) throw Cancelled();
  });
}

ordkit_status advance(const ordkit_host* host, double fraction) {
  Call& call = Call::of(host);
  call.advance(fraction);
  return call.cancelled() ? ORDKIT_CANCELLED : ORDKIT_OK;
}

void log(const ordkit_host* host, int32_t severity, const char* message) {
  abi::guard(discard, [&] {
    Call::of(host).log(severity == ORDKIT_NOTE ? Severity::note : Severity::warning, message);
  });
}

ordkit_status memoize(const ordkit_host* host, const char* key,
                      ordkit_status (*compute)(void*, ordkit_sink), void* closure,
                      ordkit_sink out) {
  const auto computed = [&] {
    std::string bytes;
    abi::call([&](ordkit_sink /*error*/) { return compute(closure, abi::sink_into(bytes)); });
    return bytes;
  };
  return abi::guard(discard, [&] { abi::write(out, Call::of(host).memoize(key, computed)); });
}

ordkit_status describe(const ordkit_host* host, const ordkit_request* request,
                       ordkit_traits* traits, ordkit_sink out, ordkit_sink error) {
  return abi::guard(error, [&] {
    const ordkit_request wanted = received(request);
    const Spec spec = resolve_spec(wanted.spec, kind_of(wanted), Call::of(host).registry());
    *traits = {.learns = spec.descriptor().learns ? 1 : 0,
               .takes_weights = spec.descriptor().takes_weights ? 1 : 0};
    abi::write(out, spec.description_json());
  });
}

/// `fit` and `load` differ only in what the instance is made from.
template <class Source>
ordkit_status make(const ordkit_host* host, const ordkit_request* request, const Source* source,
                   ordkit_fitted* out, ordkit_sink error) {
  return abi::guard(error, [&] {
    *out =
        hand_over(std::make_unique<Instance>(Call::of(host), received(request), received(source)));
  });
}

ordkit_status predict(const ordkit_host* host, const void* self, const ordkit_batch* batch,
                      ordkit_sink error) {
  return abi::guard(error, [&] { instance(self).predict(Call::of(host), received(batch)); });
}

ordkit_status save(const void* self, ordkit_sink out, ordkit_sink error) {
  return abi::guard(error, [&] { abi::write(out, instance(self).save()); });
}

ordkit_status report(const void* self, ordkit_sink out, ordkit_sink error) {
  return abi::guard(error, [&] { abi::write(out, instance(self).report()); });
}

ordkit_status split(const ordkit_host* host, const ordkit_request* request, const ordkit_data* data,
                    int32_t inner, const ordkit_folds* out, ordkit_sink error) {
  return abi::guard(error, [&] {
    abi::write(received(out),
               run_splitter(Call::of(host), received(request), received(data), inner != 0));
  });
}

}  // namespace

ordkit_host services_for(Call& call) {
  return {.size = sizeof(ordkit_host),
          .call = &call,
          .threads = call.pool().threads(),
          .parallel_for = parallel_for,
          .advance = advance,
          .log = log,
          .memoize = memoize,
          .describe = describe,
          .fit = make<ordkit_data>,
          .load = make<ordkit_state>,
          .predict = predict,
          .save = save,
          .report = report,
          .split = split,
          .destroy = [](void* self) { delete static_cast<Instance*>(self); },
          .get_extension = [](const char* name) { return abi::extension_of<Instance>(name); }};
}

}  // namespace ordkit

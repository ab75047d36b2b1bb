/* The plugin boundary. Only what is declared here crosses between libraries.
 *
 * - Arguments are borrowed for the call, and whoever allocates frees.
 * - No function lets an exception out. It returns a status, and with ORDKIT_FAILED writes one
 *   line of UTF-8 to `error`.
 * - A struct that may grow starts with its own `size`. Fields are only ever added at the end, and
 *   one that `size` does not cover counts as 0. Such a struct ends with no padding, so each new
 *   field changes its size. A struct without a `size` never changes.
 * - The host widens what a plugin gives it, so a plugin need only set `size`. A plugin that may
 * meet an older host must check `size` before it reads a field marked "since".
 * - Every function may be called from several threads at once, `destroy` aside.
 */
#ifndef ORDKIT_ABI_H
#define ORDKIT_ABI_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ORDKIT_ABI_VERSION = 1 };

typedef int32_t ordkit_status;
enum { ORDKIT_OK = 0, ORDKIT_FAILED = 1, ORDKIT_CANCELLED = 2 };

typedef int32_t ordkit_kind;
enum { ORDKIT_REGRESSOR = 0, ORDKIT_MAPPER = 1, ORDKIT_MODEL = 2, ORDKIT_SPLITTER = 3 };

enum { ORDKIT_NOTE = 0, ORDKIT_WARNING = 1 };

/* Takes bytes, in as many pieces as the writer likes. */
typedef struct ordkit_sink {
  void* target;
  ordkit_status (*write)(void* target, const void* bytes, size_t count);
} ordkit_sink;

typedef int32_t ordkit_column_kind;
enum { ORDKIT_NUMBER = 0, ORDKIT_CATEGORY = 1, ORDKIT_TIME = 2 };

/* What a feature holds. A time is a number of days. A category is its code: its index in
 * `categories`, some of which may have no rows. In a row to predict, it is ORDKIT_UNSEEN if the
 * list lacks it. Only a component whose descriptor has "takes_categories" is given such a column;
 * for any other, the host puts indicators in its place. */
typedef struct ordkit_column {
  ordkit_column_kind kind;
  /* 1 if no P(y > k), score or level may fall as this number rises; -1 if none may rise; else 0.
   * The host refuses such a column for a regressor or model without "keeps_monotone". */
  int32_t direction;
  size_t category_count;
  const char* const* categories;
} ordkit_column;

enum { ORDKIT_UNSEEN = -1 };

/* Counts stand for repeated rows. Sampling weights say how much a row matters, and have a mean of
 * about 1. Where the kind is not given, weights are counts if all are whole. */
enum { ORDKIT_WEIGHTS_BY_VALUE = 0, ORDKIT_COUNTS = 1, ORDKIT_SAMPLING_WEIGHTS = 2 };

/* Training rows. A mapper's one feature is the score. */
typedef struct ordkit_data {
  size_t size;
  size_t rows, columns, levels;
  const double* features;          /* rows x columns, row-major; finite, or NaN for missing */
  const int32_t* ranks;            /* per row, 0 to levels - 1; some levels may have no rows */
  const double* level_values;      /* per level, increasing */
  const double* costs;             /* levels x levels, true rank by predicted rank */
  const double* weights;           /* per row, positive; or NULL */
  const int64_t* times;            /* per row, in millionths of a day or of a number; or NULL */
  const int64_t* groups;           /* per row; or NULL */
  const char* const* column_names; /* or NULL */
  const int32_t* column_sources;   /* equal for the indicators of one category column; or NULL */
  const char* const* level_labels; /* or NULL */
  const char* inner_split;         /* the spec of the splitter for inner folds */
  uint64_t seed;
  int32_t detailed; /* 0: nobody will read this fit's report, so costly diagnostics can go */
  int32_t unused;   /* older callers leave anything here */

  /* Since 0.3. */
  int64_t trial; /* 1: a composite's fold, trial or sample, whose messages the user is spared */
  const ordkit_column* schema; /* per column; or NULL if all are numbers */
  int32_t weight_kind;
  int32_t balanced; /* 1: each true level's costs have been divided by its share of the rows */
} ordkit_data;

/* One parameter, validated. Numbers and booleans are in `numbers`; words and specs in `texts`. */
typedef struct ordkit_setting {
  const char* name;
  size_t count; /* 1 unless the parameter is a list */
  const double* numbers;
  const char* const* texts;
} ordkit_setting;

/* Every declared parameter, in the descriptor's order. */
typedef struct ordkit_settings {
  size_t count;
  const ordkit_setting* items;
} ordkit_settings;

/* What `save` wrote. It comes from a file: check every length and index before use. */
typedef struct ordkit_state {
  size_t size;
  size_t columns, levels;
  const void* bytes;
  size_t count;
  uint32_t version; /* the descriptor's state_version at the time of saving */
  uint32_t unused;  /* older callers leave anything here */
} ordkit_state;

/* The immutable result of `fit` or `load`. */
typedef struct ordkit_fitted {
  void* self;
  int32_t has_probabilities;
  int32_t reserved; /* 0 */
} ordkit_fitted;

/* Rows to predict and room for the answer. Outputs that the kind does not give are NULL. */
typedef struct ordkit_batch {
  size_t size;
  size_t rows, columns, levels;
  const double* features;
  double* scores;        /* regressor: per row */
  double* cuts;          /* mapper: levels - 1, non-decreasing; it is given no rows */
  int32_t* ranks;        /* model: per row */
  double* probabilities; /* model that has them: rows x levels */
} ordkit_batch;

/* Takes a splitter's folds, one call each, and a remark on how they were made. */
typedef struct ordkit_folds {
  size_t size;
  void* target;
  ordkit_status (*add)(void* target, const size_t* train, size_t train_count, const size_t* test,
                       size_t test_count);
  ordkit_sink note;
} ordkit_folds;

/* A component that the host is asked to run. */
typedef struct ordkit_request {
  size_t size;
  const char* spec;  /* as text or JSON; not read by `load` */
  const char* label; /* its place in messages, such as "trial 7"; may be empty */
  double share;      /* its fraction of the caller's work */
  ordkit_kind kind;
  int32_t unused; /* older callers leave anything here */
} ordkit_request;

typedef struct ordkit_traits {
  int32_t learns;
  int32_t takes_weights;
} ordkit_traits;

/* Optional abilities are found by name, through `get_extension`. Each is a table of functions that
 * lasts for the process. A plugin's table takes its own `self`, and the host's takes any `self`
 * that the host gave out. */

/* The columns that prediction reads. Without it, all are read. */
#define ORDKIT_USED_COLUMNS "ordkit.used-columns"
typedef struct ordkit_used_columns {
  int32_t (*uses)(const void* self, size_t column);
} ordkit_used_columns;

/* How uncertain a model's probabilities are, for confidence intervals by the delta method. The
 * error of its estimates is a sum over independent sources, each of variance 1. */
#define ORDKIT_SAMPLING_ERROR "ordkit.sampling-error"
typedef struct ordkit_sampling_error {
  size_t (*sources)(const void* self); /* 0 if this fit has no valid errors */
  double (*degrees)(const void* self); /* of freedom, for Student's t; may be infinite */
  /* Whether the errors hold for this row of features. */
  int32_t (*covers)(const void* self, const double* row, size_t columns);
  /* Adds how far each source moves each level's probability, summed over covered rows with these
   * weights, to `moves`, which is levels x sources. */
  ordkit_status (*add_moves)(const void* self, const double* features, size_t rows, size_t columns,
                             const double* weights, double* moves, ordkit_sink error);
} ordkit_sampling_error;

/* For a model that can say which levels a row may well have. */
#define ORDKIT_INTERVALS "ordkit.intervals"
typedef struct ordkit_interval {
  int32_t low, high; /* ranks, both included */
} ordkit_interval;
typedef struct ordkit_intervals {
  int32_t (*has_intervals)(const void* self); /* if 0, nothing else is asked */
  /* From what `predict` gave for a row: a run of levels that holds `rank`, and that holds the truth
   * in at least the share `coverage` of new rows. `levels` is 0 without probabilities. */
  ordkit_interval (*around)(const void* self, int32_t rank, const double* probabilities,
                            size_t levels, double coverage);
} ordkit_intervals;

/* The host's services. The struct lasts for one call; its functions last for the process. */
typedef struct ordkit_host ordkit_host;
struct ordkit_host {
  size_t size;
  void* call; /* the host's own */
  size_t threads;

  /* Runs task(closure, 0..count-1) on the pool and waits. It nests. */
  ordkit_status (*parallel_for)(const ordkit_host*, size_t count,
                                void (*task)(void* closure, size_t index), void* closure);
  /* Adds a fraction of this call's work to what is done. Stop on ORDKIT_CANCELLED. */
  ordkit_status (*advance)(const ordkit_host*, double fraction);
  void (*log)(const ordkit_host*, int32_t severity, const char* message);
  /* Within `fit`: writes what `compute` writes, or wrote for this key on the same data. */
  ordkit_status (*memoize)(const ordkit_host*, const char* key,
                           ordkit_status (*compute)(void* closure, ordkit_sink out), void* closure,
                           ordkit_sink out);

  /* Other components. `describe` writes a JSON object with "spec", "tree", "resolved",
   * "tunable" and "gives_probabilities". */
  ordkit_status (*describe)(const ordkit_host*, const ordkit_request*, ordkit_traits*,
                            ordkit_sink out, ordkit_sink error);
  ordkit_status (*fit)(const ordkit_host*, const ordkit_request*, const ordkit_data*,
                       ordkit_fitted*, ordkit_sink error);
  ordkit_status (*load)(const ordkit_host*, const ordkit_request*, const ordkit_state*,
                        ordkit_fitted*, ordkit_sink error);
  ordkit_status (*predict)(const ordkit_host*, const void* self, const ordkit_batch*,
                           ordkit_sink error);
  ordkit_status (*save)(const void* self, ordkit_sink out, ordkit_sink error);
  ordkit_status (*report)(const void* self, ordkit_sink out, ordkit_sink error);
  ordkit_status (*split)(const ordkit_host*, const ordkit_request*, const ordkit_data*,
                         int32_t inner, const ordkit_folds*, ordkit_sink error);
  void (*destroy)(void* self);

  /* Since 0.3. Gives NULL for a name that it does not know. */
  const void* (*get_extension)(const char* name);
};

/* A splitter has only `split`; the other kinds have all but `split`. */
typedef struct ordkit_plugin {
  size_t size;
  uint32_t abi_version;
  const char* descriptor; /* JSON: name, kind, traits and parameters */

  ordkit_status (*fit)(const ordkit_host*, const ordkit_settings*, const ordkit_data*,
                       ordkit_fitted*, ordkit_sink error);
  ordkit_status (*load)(const ordkit_host*, const ordkit_state*, ordkit_fitted*, ordkit_sink error);
  /* A row's answer does not depend on the other rows of the batch. */
  ordkit_status (*predict)(const ordkit_host*, const void* self, const ordkit_batch*,
                           ordkit_sink error);
  ordkit_status (*save)(const void* self, ordkit_sink out, ordkit_sink error);
  /* JSON. Asked only of what `fit` made, since the host saves it beside the state. May be NULL. */
  ordkit_status (*report)(const void* self, ordkit_sink out, ordkit_sink error);
  /* `inner` folds serve a fit, and never enter a reported score. */
  ordkit_status (*split)(const ordkit_host*, const ordkit_settings*, const ordkit_data*,
                         int32_t inner, const ordkit_folds*, ordkit_sink error);
  void (*destroy)(void* self);

  /* Since 0.3. Gives NULL for a name that it does not know. May be NULL. */
  const void* (*get_extension)(const char* name);
} ordkit_plugin;

/* The one symbol that a plugin exports. The table lasts for the process. */
__attribute__((visibility("default"))) const ordkit_plugin* ordkit_plugin_v1(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif

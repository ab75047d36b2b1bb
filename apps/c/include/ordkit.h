/* Prediction from C, or from any language that can call it.
 *
 * - Text is UTF-8. A string that a model gives lasts as long as the model.
 * - A call that fails gives NULL or -1, and `ordkit_error` then says why.
 * - Every function may be called from many threads at once, but for freeing what another uses.
 *   Calls on one predictor take turns, so bind one for each thread.
 */
#ifndef ORDKIT_H
#define ORDKIT_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct ordkit_model ordkit_model;
typedef struct ordkit_predictor ordkit_predictor;

/* Of this thread's last failure. It lasts until the next. */
const char* ordkit_error(void);

/* `plugin_folder` may be NULL. A call of many rows uses up to `threads`; 0 stands for every core.
 */
ordkit_model* ordkit_load(const char* path, const char* plugin_folder, size_t threads);
ordkit_model* ordkit_load_bytes(const void* bytes, size_t count, const char* plugin_folder,
                                size_t threads);
/* Its predictors go on working. */
void ordkit_free_model(ordkit_model* model);

/* The columns that a row needs. Past the end, a name is NULL. */
size_t ordkit_column_count(const ordkit_model* model);
const char* ordkit_column_name(const ordkit_model* model, size_t column);
/* "number", "category", "date", "time of day" or "duration". */
const char* ordkit_column_type(const ordkit_model* model, size_t column);
size_t ordkit_category_count(const ordkit_model* model, size_t column);
const char* ordkit_category_name(const ordkit_model* model, size_t column, size_t category);

/* The levels, lowest first. A rank is a place among them. */
size_t ordkit_level_count(const ordkit_model* model);
const char* ordkit_level_name(const ordkit_model* model, size_t rank);

int ordkit_has_probabilities(const ordkit_model* model);
int ordkit_has_intervals(const ordkit_model* model);

/* Says which columns your rows have, in their order. With NULL for `names`, they are the model's.
 */
ordkit_predictor* ordkit_bind(const ordkit_model* model, const char* const* names, size_t count);
void ordkit_free_predictor(ordkit_predictor* predictor);

/* `text` is read as a file's cell would be. If it is NULL, the cell is `number`, or missing if that
 * is NaN. Give dates as text. A number in a column of categories stands for the one of that name.
 */
typedef struct ordkit_cell {
  double number;
  const char* text;
} ordkit_cell;

/* Your room for the answers. All but `ranks` may be NULL. */
typedef struct ordkit_answers {
  int32_t* ranks;        /* one for each row */
  double* probabilities; /* rows x levels */
  int32_t* intervals;    /* the lowest and the highest rank, for each row */
  double coverage;       /* of the intervals, such as 0.9 */
} ordkit_answers;

/* Cells go row after row. Each gives 0 on success. After a thread's first call, numbers and
 * categories that are spelled as in training cost no allocation, but for the interval of a blank
 * that training never had. */
int ordkit_predict(ordkit_predictor* predictor, const ordkit_cell* cells, size_t rows,
                   const ordkit_answers* answers);
int ordkit_predict_numbers(ordkit_predictor* predictor, const double* cells, size_t rows,
                           const ordkit_answers* answers);

/* How the rows since the last such call were unlike the training rows, a line for each way; or "".
 * It lasts until this thread's next such call. */
const char* ordkit_warnings(ordkit_predictor* predictor);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif

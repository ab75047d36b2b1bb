/* Predicts one monster's level, with its interval. */
#include <math.h>
#include <ordkit.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const char* names[] = {"role",      "hp",     "ac",   "attack", "damage",
                         "fortitude", "reflex", "will", "speed",  "spell_dc"};
  const ordkit_cell ogre[] = {{0, "brute"}, {98, NULL}, {20, NULL}, {14, NULL}, {18, NULL},
                              {14, NULL},   {11, NULL}, {9, NULL},  {25, NULL}, {NAN, NULL}};
  int32_t rank = 0;
  int32_t interval[2] = {0, 0};
  const ordkit_answers answers = {.ranks = &rank, .intervals = interval, .coverage = 0.9};

  ordkit_model* model = ordkit_load(argc > 1 ? argv[1] : "bestiary.ordkit", NULL, 0);
  ordkit_predictor* predictor = model ? ordkit_bind(model, names, 10) : NULL;
  const int failed = !predictor || ordkit_predict(predictor, ogre, 1, &answers) != 0;
  if (failed) {
    printf("failed: %s\n", ordkit_error());
  } else {
    printf("level %s (%s to %s)\n%s", ordkit_level_name(model, rank),
           ordkit_level_name(model, interval[0]), ordkit_level_name(model, interval[1]),
           ordkit_warnings(predictor));
  }
  ordkit_free_predictor(predictor);
  ordkit_free_model(model);
  return failed;
}

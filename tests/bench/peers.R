# Rscript peers.R METHOD STEM: prints the seconds to fit STEM-train.f64, and the MAE on STEM-test.f64.
arguments <- commandArgs(trailingOnly = TRUE)
read_rows <- function(side) {
  file <- paste0(arguments[2], "-", side, ".f64")
  rows <- as.data.frame(matrix(readBin(file, "double", file.size(file) / 8), ncol = 11, byrow = TRUE))
  list(x = rows[1:10], y = rows[[11]])
}
train <- read_rows("train")
test <- read_rows("test")
median_rank <- function(p) apply(p, 1, function(row) sum(cumsum(row) < sum(row) / 2))
grow <- function(y) {
  ranger::ranger(x = train$x, y = y, num.trees = 100, mtry = 3, min.node.size = 1, num.threads = 2,
                 oob.error = FALSE, verbose = FALSE, seed = 1)
}
scores <- function(forest) predict(forest, test$x, num.threads = 2)$predictions

methods <- list(
  clm = list(
    fit = function() ordinal::clm(y ~ ., data = cbind(train$x, y = ordered(train$y))),
    predict = function(model) median_rank(predict(model, test$x)$fit)),
  forest = list(fit = function() grow(train$y), predict = function(model) round(scores(model))),
  "ordered-forest" = list(
    fit = function() lapply(seq_len(max(train$y)), function(k) grow(as.numeric(train$y < k))),
    predict = function(model) median_rank(pmax(t(diff(t(cbind(0, sapply(model, scores), 1)))), 0))))

invisible(lapply(c("ordinal", "ranger"), loadNamespace))
method <- methods[[arguments[1]]]
seconds <- system.time(model <- method$fit())[["elapsed"]]
cat(seconds, mean(abs(method$predict(model) - test$y)), "\n")

# Times one job in R. Arguments: job, file, size, repeats, then the columns of a binary file.
# Prints the best time in seconds, then the variables chosen.
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
size <- as.integer(arguments[3])
repeats <- as.integer(arguments[4])

read <- function(path, columns) {
  if (!length(columns)) return(data.table::fread(path, data.table = FALSE, stringsAsFactors = TRUE))
  values <- readBin(path, "double", file.size(path) / 8)
  as.data.frame(matrix(values, ncol = length(columns), dimnames = list(NULL, columns)))
}
data <- read(arguments[2], arguments[-(1:4)])
y <- data$y
x <- if (job == "dummies") model.matrix(y ~ ., data)[, -1] else as.matrix(data[names(data) != "y"])

subsets <- function(method, most) {
  leaps::regsubsets(x, y, nvmax = most, method = method, really.big = TRUE)
}
work <- switch(job,
  exhaustive = function() subsets("exhaustive", ncol(x)),
  logistic = function() {
    step(glm(y ~ 1, binomial, data), reformulate(colnames(x)), direction = "forward", trace = 0)
  },
  function() subsets("forward", size)
)
best <- Inf
for (attempt in seq_len(repeats)) {
  best <- min(best, system.time(capture.output(fit <- suppressWarnings(work())))[["elapsed"]])
}
chosen <- switch(job,
  logistic = attr(terms(fit), "term.labels"),
  exhaustive = with(summary(fit), names(which(which[which.max(adjr2), -1]))),
  names(which(summary(fit)$which[size, -1]))
)
cat(best, chosen, sep = "\n")

# Repeats psyparse's tests from scores.csv, on distinct inputs. It writes no file.
# Run it with Rscript, or source it in the folder of scores.csv. The mixed model needs lmerTest.
# It leaves `results`, to set beside tests.csv, and `models`, the fits from lmer.

# SETTINGS

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script) && !file.exists("scores.csv")) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
scores <- read.csv(file.path(folder, "scores.csv"), colClasses = "character", na.strings = character(),
                   encoding = "UTF-8", check.names = FALSE)
names(scores)[1] <- "item"  # in place of a name with a byte order mark
scores$network <- as.integer(scores$network)
scores$probability <- as.numeric(scores$probability)
scores <- scores[scores$network > 0 & !is.na(scores$probability), ]  # the base network is in no test

# Inputs to which every network gives the same probabilities are one, unless they leave a single candidate.
if (length(unique(scores$input_id)) > 1) {
  logs <- log(pmax(tapply(scores$probability, list(scores$input_id, paste(scores$network, scores$reading)), mean), 1e-300))
  logs[is.na(logs)] <- 1
  logs <- logs[order(rowSums(logs)), , drop = FALSE]
  new <- apply(logs, 1, min) > -1e-5 | c(TRUE, apply(abs(diff(logs)), 1, max) > 1e-5)
  scores$input_id <- cumsum(new)[match(scores$input_id, rownames(logs))]
}
scores$probability <- ave(scores$probability, paste(scores$input_id, scores$network, scores$reading))

# The CSV files put an apostrophe before text that a spreadsheet would take for a formula.
bare <- function(text) sub("^'+(?=\\s*[-=+@]|[\t\r\n])", "", text, perl = TRUE)

# A row for each item, condition and network: the first reading's value, less any second one's.
cell_values <- function(h, transform) {
  d <- data.frame(item = match(scores$item, scores$item), input = match(scores$input_id, scores$input_id),
                  condition = match(bare(scores$condition), bare(h$conditions)), network = scores$network,
                  reading = match(bare(scores$reading), bare(h$readings)), value = transform(scores$probability))
  d <- d[!is.na(d$condition) & !is.na(d$reading), ]
  d$value <- d$value * c(1, -1)[d$reading]
  d <- d[ave(d$value, d$item, d$condition, FUN = length) == length(h$readings) * length(unique(scores$network)), ]
  first <- d[d$reading == 1, ]
  if (length(h$readings) == 2) {
    second <- d[d$reading == 2, ]
    key <- function(x) paste(x$item, x$condition, x$network)
    first$value <- first$value + second$value[match(key(first), key(second))]
  }
  first
}

# The contrast for each distinct input and network. There are several sets where conditions are between items.
contrast_scores <- function(h, transform) {
  d <- cell_values(h, transform)
  has <- lapply(split(d$condition, d$item), function(x) sort(unique(x)))
  sets <- unique(has)
  sets <- Filter(function(a) !any(sapply(sets, function(b) all(a %in% b) && length(b) > length(a))), sets)
  d$set <- match(sapply(has, toString), sapply(sets, toString))[match(d$item, names(has))]
  d <- d[!is.na(d$set), ]  # items that lack a condition
  d$unit <- d$item
  repeat {  # items that share an input, in any condition, are one unit
    unit <- ave(ave(d$unit, d$input, FUN = min), d$item, FUN = min)
    if (all(unit == d$unit)) break
    d$unit <- unit
  }
  if (!all(is.finite(d$value))) return(NULL)
  d <- aggregate(value ~ set + unit + network + condition + input, d, mean)
  d <- aggregate(value ~ set + unit + network + condition, d, mean)
  d$score <- d$value * h$weights[d$condition]
  aggregate(score ~ set + unit + network, d, sum)
}

per_network <- function(d) colSums(tapply(d$score, d[c("set", "network")], mean))
satterthwaite <- function(variances, df) sum(variances)^2 / sum(variances^2 / df)
one_sample <- function(x) c(estimate = mean(x), se = sd(x) / sqrt(length(x)), df = length(x) - 1)

by_items <- function(d) {
  means <- aggregate(score ~ set + unit, d, mean)
  parts <- sapply(split(means$score, means$set), one_sample)
  errors <- ave(means$score, means$set, FUN = function(x) (x - mean(x)) / sqrt(length(x) * (length(x) - 1)))
  variance <- max(sum(errors^2), sum(rowsum(errors, means$unit)^2))  # sets may share inputs
  df <- min(satterthwaite(parts["se", ]^2, parts["df", ]), length(unique(means$unit)) - 1)
  c(estimate = sum(parts["estimate", ]), se = sqrt(variance), df = df)
}

min_f <- function(d) {
  parts <- cbind(one_sample(per_network(d)), by_items(d))
  variances <- parts["se", ]^2
  c(estimate = parts[[1, 1]], se = sqrt(sum(variances)), df = satterthwaite(variances, parts["df", ]))
}

# A score is already a difference, so these intercepts are the random slopes of a model of the raw values.
models <- list()
mixed <- function(d, name) {
  fit <- lmerTest::lmer(score ~ 1 + (1 | unit) + (1 | network), d, control = lme4::lmerControl(optimizer = "bobyqa"))
  models[[name]] <<- fit
  setNames(coef(summary(fit))[1, 1:3], c("estimate", "se", "df"))
}

run_tests <- function(h) {
  if (!length(h$tests)) return(NULL)
  logs <- contrast_scores(h, log)
  d <- if (is.null(logs)) contrast_scores(h, identity) else logs  # a probability of zero has no logarithm
  corrected <- c(NA, NA)
  if (!is.null(logs) && length(x <- per_network(d)) > 1) {
    corrected <- mean(x) + c(-1, 1) * qt(0.975, length(x) - 1) * sd(x) * sqrt(1 / length(x) + overlap)
  }
  rows <- lapply(h$tests, function(test) {
    if (test == "wilcoxon") {
      x <- per_network(if (h$is_contrast) d else contrast_scores(h, identity))
      w <- wilcox.test(x, exact = FALSE, correct = TRUE)
      n <- sum(x != 0)
      r <- list(estimate = mean(x), statistic = min(w$statistic, n * (n + 1) / 2 - w$statistic), df = NA, p = w$p.value)
    } else {
      r <- as.list(switch(test, networks = one_sample(per_network(d)), items = by_items(d), min_f = min_f(d),
                          mixed = mixed(d, trimws(paste(h$name, h$condition)))))
      t <- if (is.na(h$bound)) r$estimate / r$se else (h$bound - abs(r$estimate)) / r$se
      r$p <- if (is.na(h$bound)) 2 * pt(-abs(t), r$df) else pt(-t, r$df)
      r$statistic <- if (test == "min_f" && is.na(h$bound)) t^2 else t
    }
    # For a predicted null, the equivalence tests are the family's members.
    family <- if (test == "wilcoxon") "networks" else test
    if (!h$in_family || (test == "wilcoxon" && !is.na(h$bound))) family <- NA
    data.frame(contrast = h$name, condition = h$condition, test = test, r[c("estimate", "statistic", "df", "p")],
               p_holm = NA, corrected_low = corrected[1], corrected_high = corrected[2], family = family)
  })
  do.call(rbind, rows)
}

results <- do.call(rbind, lapply(hypotheses, run_tests))
cat(title, "\n\n")
if (is.null(results)) {
  cat("There is nothing to test. The notes in tests.csv say why.\n")
} else {
  size <- sum(sapply(hypotheses, function(h) h$in_family))
  for (rows in split(seq_len(nrow(results)), results$family)) {
    results$p_holm[rows] <- p.adjust(results$p[rows], "holm", n = size)
  }
  results$family <- NULL
  print(results, digits = 4, row.names = FALSE)
}

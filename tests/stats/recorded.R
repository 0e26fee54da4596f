# Made the values recorded in test_simple.py and test_crossed.py, with R 4.2.2, lme4 and lmerTest.
options(digits = 12)
show <- function(name, ...) cat(name, unlist(list(...)), "\n")

x <- c(3, 5, 5, 8, 2, 7, 7, 9, 4, 6, 10, 1)
y <- c(1, 5, 3, 4, 4, 7, 2, 3, 5, 4, 4, 2)
w <- wilcox.test(x, y, paired = TRUE, exact = FALSE)
show("wilcox", w$statistic, w$p.value)
t <- t.test(x, y, paired = TRUE)
show("t", t$statistic, t$p.value, t$conf.int)
show("tost", t.test(x, y, paired = TRUE, mu = 3.5, alternative = "less")$p.value)
t <- t.test(x, y[1:7])
show("welch", t$statistic, t$parameter, t$p.value)
r <- cor.test(x, y)
show("pearson", r$estimate, r$p.value, r$conf.int)
r <- cor.test(x, y, method = "spearman", exact = FALSE)
show("spearman", r$estimate, r$p.value)
show("holm", p.adjust(c(0.04, 0.001, NA, 0.03, 0.6), "holm", n = 5))

# sin(k^2) is noise that any language can repeat.
noise <- function(k) sin(k^2)
tight <- lme4::lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
scores <- function(a, b, start) {
  d <- expand.grid(input = 1:8, network = 1:7)
  d$score <- 0.3 + a * noise(d$input) + b * noise(20 + d$network) + noise(start + d$input + 8 * d$network)
  d
}
for (case in list(c(1, 0.7, 100), c(1, 0, 100), c(0, 1, 100), c(0, 0, 100), c(0, 0, 200), c(0, 0, 300), c(0, 0, 1800), c(0, 0, 2200))) {
  fit <- lmerTest::lmer(score ~ 1 + (1 | input) + (1 | network), do.call(scores, as.list(case)), control = tight)
  show("lmer", case, coef(summary(fit))[1, c(1, 2, 3, 5)], lme4::isSingular(fit))
}

# The model of the raw values, with correlated intercepts and slopes for both factors.
d <- expand.grid(input = 1:8, network = 1:7, x = c(-0.5, 0.5))
d$y <- with(d, noise(input) + noise(20 + network) + 0.5 * noise(100 + input + 8 * network) +
  x * (0.6 + noise(40 + input) + noise(60 + network)) + 0.4 * noise(300 + input + 8 * network + 100 * (x > 0)))
fit <- lmerTest::lmer(y ~ x + (1 + x | input) + (1 + x | network) + (1 | input:network), d, control = tight)
show("slopes", coef(summary(fit))["x", c(1, 2, 3, 5)], lme4::isSingular(fit))

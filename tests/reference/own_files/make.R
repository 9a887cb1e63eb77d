# Writes this folder's files with R, haven and LibreOffice, from simulated patients.
# Run it here: Rscript make.R. The areas in areas.csv are pROC's.
library(haven)
suppressMessages(library(pROC))
set.seed(12)

ill <- rep(0:1, c(14, 10))
study <- data.frame(
  patient = paste0("P", rep(1:12, 2)),
  marker = round(rnorm(24, 900 + 250 * ill, 200), 2),
  pain = cut(rnorm(24, 1.2 * ill), c(-Inf, 0, 1, Inf), c("none", "mild", "severe")),
  status = c("well", "ill")[ill + 1]
)
study$marker[5] <- NA

area <- function(x) as.numeric(auc(ill, as.numeric(x), direction = "<", levels = 0:1))
both <- !is.na(study$marker)
paired <- roc.test(
  roc(ill[both], study$marker[both], direction = "<", levels = 0:1),
  roc(ill[both], as.numeric(study$pain)[both], direction = "<", levels = 0:1)
)
areas <- data.frame(
  marker = area(study$marker), pain = area(study$pain),
  difference = paired$estimate[1] - paired$estimate[2], z = paired$statistic
)
write.csv(areas, "areas.csv", row.names = FALSE)

write.csv(study, "r.csv")
write.csv2(study, "r_semicolons.csv")
write.table(study, "r_table.txt")
write.csv(table(study$status, study$pain), "r_across.csv")
write.csv(as.data.frame(table(status = study$status, pain = study$pain)), "r_frequencies.csv")

coded <- study
coded$status <- labelled(ill + 1, c(well = 1, ill = 2))
coded$pain <- labelled(as.numeric(study$pain), c(none = 1, mild = 2, severe = 3))
coded$marker[5] <- tagged_na("a")
write_dta(coded, "haven.dta")
write_dta(coded, "haven_12.dta", version = 12)
coded$marker <- labelled_spss(replace(study$marker, 5, -99), c(lost = -99), na_values = -99)
write_sav(coded, "haven.sav")
write_sav(coded, "haven.zsav", compress = "zsav")

# A sheet as people keep it: a title, a note in a column with no name, and a summary beside.
cells <- cbind(rbind(names(study), as.matrix(study)), matrix("", 25, 4))
cells[6, c(2, 5)] <- c("NA", "sample lost")
cells[3:4, 7:8] <- c("mean marker", "=AVERAGE(B4:B27)", "cases", "=COUNT(B4:B27)")
cells <- rbind(c("Simulated study", rep("", 7)), "", cells)
draft <- file.path(tempdir(), "calc.csv")
write.table(trimws(cells), draft, sep = ",", row.names = FALSE, col.names = FALSE, quote = FALSE)
Sys.unsetenv("LD_LIBRARY_PATH")
for (format in c("xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):59,34,1")) {
  profile <- paste0("-env:UserInstallation=file://", tempdir(), "/profile")
  system2("soffice", c(profile, "--headless", "--convert-to", shQuote(format), draft))
}

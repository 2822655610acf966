module reins

go 1.26.0

module provd

go 1.26

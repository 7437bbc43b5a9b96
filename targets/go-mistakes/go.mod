module go-mistakes

go 1.19

module example.com/edgeway

go 1.19

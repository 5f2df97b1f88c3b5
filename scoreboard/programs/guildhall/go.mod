module example.com/guildhall

go 1.19

module example.com/rolloutd

go 1.19

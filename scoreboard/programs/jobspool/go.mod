module example.com/jobspool

go 1.19

module example.com/devtools/mergecov

go 1.19

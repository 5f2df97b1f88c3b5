module example.com/mailsieve

go 1.19

require example.org/textkit/shingle v1.2.0

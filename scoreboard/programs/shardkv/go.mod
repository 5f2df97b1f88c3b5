module example.com/shardkv

go 1.19

#!lua
-- Stores a memo under KEYS[3]. Takes its bytes and its expiry.
return redis.call('SET', KEYS[3], ARGV[1], 'PXAT', ARGV[2])

#!lua
-- KEYS[1] holds the pauses, which begin with their version.
local stored = redis.call('GET', KEYS[1]) or ''

-- 'read' takes a version. Gives {} if that still stands, else {pauses}.
if ARGV[1] == 'read' then
  return string.sub(stored, 1, #ARGV[2]) == ARGV[2] and {} or {stored}
end

-- 'swap' takes the pauses as they were read and as they shall be. Gives 1 if those stand, so it can run twice.
if stored == ARGV[2] then
  redis.call('SET', KEYS[1], ARGV[3])
  return 1
end
return stored == ARGV[3] and 1 or 0

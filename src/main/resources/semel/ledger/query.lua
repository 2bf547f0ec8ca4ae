#!lua flags=no-writes
-- Answers the question that ARGV[1] names. KEYS[2] is the index, and the question's own keys and arguments follow.
local call, index = redis.call, KEYS[2]
local FIRST, LIST_LENGTH = 2, 10
local questions = {}

-- Takes how many bytes to give, and how many records to give even so. Each operation has four keys: its own record and
-- content, and its slot's. Gives {record, content} or {} for each, until the bytes run out.
function questions.read()
  local found, room, least = {}, tonumber(ARGV[FIRST]), tonumber(ARGV[FIRST + 1])
  for at = 3, #KEYS, 4 do
    local key, content = unpack(KEYS, call('EXISTS', KEYS[at]) == 1 and at or at + 2, at + 3)
    room = room - call('STRLEN', key) - call('STRLEN', content)
    if room < 0 and #found >= least then
      break
    end
    local record = call('GET', key)
    found[#found + 1] = record and {record, call('GET', content) or nil} or {}
  end
  return found
end

-- Takes the key of the clock's steps. Gives the time and those.
function questions.clock()
  local time = call('TIME')
  return {time[1] * 1000 + math.floor(time[2] / 1000), call('GET', KEYS[3]) or ''}
end

-- Takes a key that note.lua wrote.
function questions.repeats()
  local stored = call('GET', KEYS[3])
  return stored and string.sub(stored, string.byte(stored) + 2) or ''
end

-- Takes a key that memo.lua wrote.
function questions.memo()
  return call('GET', KEYS[3]) or ''
end

---@param prefix string
---@return string bound comes after every entry with this prefix
local function past(prefix)
  return '(' .. prefix .. string.rep('\255', LIST_LENGTH + 1 - #prefix)
end

---@param from string
---@param prefix string
---@return string?
local function nextList(from, prefix)
  local entry = call('ZRANGE', index, from, past(prefix), 'BYLEX', 'LIMIT', '0', '1')[1]
  return entry and string.sub(entry, 1, LIST_LENGTH)
end

---@param list string
---@param from string
---@param descending boolean
---@param count string
---@return string[]
local function run(list, from, descending, count)
  if descending then
    return call('ZRANGE', index, '(' .. list .. from, '(' .. list, 'BYLEX', 'REV', 'LIMIT', '0', count)
  end
  return call('ZRANGE', index, '(' .. list .. from, past(list), 'BYLEX', 'LIMIT', '0', count)
end

-- Takes each range's prefix, position, whether it descends, and count. Hops from list to list under the prefix.
function questions.scan()
  local runs = {}
  for at = FIRST, #ARGV, 4 do
    local prefix = ARGV[at]
    local whole = #prefix == LIST_LENGTH
    local list = whole and prefix or nextList('(' .. prefix, prefix)
    while list do
      local entries = run(list, ARGV[at + 1], ARGV[at + 2] == 'true', ARGV[at + 3])
      if #entries > 0 then
        runs[#runs + 1] = entries
      end
      list = not whole and nextList(past(list), prefix)
    end
  end
  return runs
end

-- Takes lists, each joined to the position after which to count its entries.
function questions.count()
  local counts = {}
  for at = FIRST, #ARGV do
    counts[#counts + 1] = call('ZLEXCOUNT', index, '(' .. ARGV[at], past(string.sub(ARGV[at], 1, LIST_LENGTH)))
  end
  return counts
end

return questions[ARGV[1]]()

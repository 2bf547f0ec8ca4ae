#!lua
-- Decides whether a group still holds every record, and gives the time. docs/stored-format.md describes the keys.
--
-- A loss is certain when the group has come less far than a process's checkpoint. It is possible whenever another
-- server process holds the group, so every process on the roll is then awaited: its checkpoint is the proof that
-- nothing of its own is missing.
local index, epochKey, historyKey, writers, roll, awaited, stepsKey = unpack(KEYS, 2)
local action, me, random = ARGV[1], ARGV[2], ARGV[3]
local mayEvict, metOutage = ARGV[4] == 'true', ARGV[5] == 'true'
-- The run that was found to sync every write ('no' if it does not, '' if that is unknown); what the caller could read
-- of the settings for a server that tells scripts nothing; and the clock's steps as the caller last read them, and
-- as they are with a new one that it has seen, if any.
local syncedRun, givenInfo, oldSteps, newSteps = unpack(ARGV, 6, 9)
local FIRST_CHECKPOINT, CHECKPOINT_LENGTH = 10, 7

-- Every running process looks once a second.
local HOLD, PATIENCE, SILENCE = 2000, 5000, 10000
local MOST_RESTARTS, MOST_WRITERS = 8, 4096

local call = redis.call
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Asking first keeps refusals out of the ACL log.
---@return boolean
local function may(...)
  local answered, allowed = pcall(redis.acl_check_cmd, ...)
  return answered and allowed and true or false
end

local mayInfo = not redis.acl_check_cmd or may('INFO')
local ownInfo = mayInfo and redis.pcall('INFO', 'server', 'memory', 'persistence', 'stats', 'replication')
ownInfo = type(ownInfo) == 'string' and ownInfo

---@param name string
---@return string?
local function field(name)
  local text = ownInfo or givenInfo
  local _, last = string.find(text, '\n' .. name .. ':', 1, true)
  return last and string.match(text, '^[^\r]*', last + 1)
end

local storedEpoch = call('GET', epochKey)
local storedHistory = call('GET', historyKey)
local history = storedHistory and cjson.decode(storedHistory)
  or {generation = 0, count = 0, confirmed = 0, forgotten = 0, restarts = {}}
local epoch = storedEpoch

---@param cause string a constant of GroupCondition
local function lose(cause)
  history.loss = history.loss or cause
  epoch = 'lost'
end

local function forgive()
  history.generation = math.max(history.generation + 1, now)
  history.loss, history.heldSince, history.restarts = nil, nil, {}
  call('DEL', awaited)
end

local function checkEpoch()
  if epoch == 'lost' or (not epoch and storedHistory) then
    lose('EMPTIED')
  elseif history.loss then
    -- An earlier release has accepted it.
    forgive()
  elseif not epoch then
    epoch = 'new:' .. random
    -- A Redis that has just come back empty may be known to a process that has yet to look.
    history.heldSince = metOutage and now or nil
  end
end

local function checkServer()
  local run = field('run_id')
  if run and history.run and run ~= history.run then
    local promoted = field('master_replid2') == history.replicationId
    local wasUp = now - (field('uptime_in_seconds') or 0) * 1000 + 1000 <= history.lookedAt
    local resharded = wasUp and not promoted and field('redis_mode') == 'cluster'
    local reloaded = history.synced and not wasUp and not promoted and field('aof_enabled') == '1'
    if not resharded then
      for _, witness in ipairs(call('ZRANGE', roll, '0', '-1')) do
        local replicated = wasUp and promoted and string.find(witness, '^replicated:')
        if not reloaded and not replicated then
          call('ZADD', awaited, '0', witness)
        end
      end
      history.heldSince = now
    end
    table.insert(history.restarts, {at = now, count = history.count})
    if #history.restarts > MOST_RESTARTS then
      table.remove(history.restarts, 1)
    end
    history.synced, history.evicted = nil, not wasUp and 0 or nil
  end
  if run then
    history.run, history.replicationId, history.lookedAt = run, field('master_replid'), now
  end
  if syncedRun ~= '' then
    history.synced = syncedRun == run and field('aof_enabled') == '1' or nil
  end
end

---@return boolean
local function evicts()
  return field('maxmemory_policy') ~= 'noeviction' and field('maxmemory') ~= '0'
end

---@param name string
---@return number
local function bytes(name)
  return tonumber(field(name) or '') or 0
end

-- One process's --redis-may-evict keeps another, such as `semel doctor`, from declaring a loss for all.
local function checkEvictions()
  local evicted = tonumber(field('evicted_keys') or '')
  local hasRecords = history.count > 0 or call('ZCARD', index) > 0
  if evicted and evicted > (history.evicted or evicted) and hasRecords and not (mayEvict or history.mayEvict) then
    lose('EVICTED')
  end
  history.evicted = evicted or history.evicted
  history.mayEvict = (mayEvict or history.mayEvict) and evicts() or nil
end

---@param writer string
---@param own number
---@param seen number
---@param seenAt number
---@return boolean
local function isBehind(writer, own, seen, seenAt)
  for _, restart in ipairs(history.restarts) do
    if restart.at > seenAt and restart.count < seen then
      return true
    end
  end
  -- Other processes may have raised the count again, but none raises this writer's.
  return history.count < seen
    or (own > history.forgotten and tonumber(call('ZADD', writers, 'XX', 'INCR', '0', writer) or 0) < own)
end

-- A checkpoint is 'complete' if it covers all that its process has sent, and 'elsewhere' if it was made at another
-- address, and so says nothing unless the epoch is the same.
local function checkCheckpoints()
  for at = FIRST_CHECKPOINT, #ARGV, CHECKPOINT_LENGTH do
    local role, writer, itsEpoch = unpack(ARGV, at, at + 2)
    local generation, seen = tonumber(ARGV[at + 3]), tonumber(ARGV[at + 5])
    if itsEpoch == epoch then
      if isBehind(writer, tonumber(ARGV[at + 4]), seen, tonumber(ARGV[at + 6])) then
        lose('BEHIND')
      else
        history.confirmed = math.max(history.confirmed, seen)
      end
    elseif itsEpoch ~= '' and not string.find(role, 'elsewhere') and history.generation <= generation then
      lose(storedHistory and generation > history.generation and 'BEHIND' or 'EMPTIED')
    end
    if history.loss then
      history.generation = math.max(history.generation, generation)
    end
    if string.find(role, 'complete') then
      call('ZREM', awaited, writer, 'replicated:' .. writer)
      call('ZREM', roll, writer, 'replicated:' .. writer)
    end
  end
end

---@return string condition a constant of GroupCondition
local function conclude()
  if history.loss or not history.heldSince then
    return history.loss or 'INTACT'
  end
  local held = math.abs(now - history.heldSince)
  if call('ZCARD', awaited) > 0 then
    return held < PATIENCE and 'RESTARTED' or 'UNPROVEN'
  end
  history.heldSince = held < HOLD and history.heldSince or nil
  return history.heldSince and 'RESTARTED' or 'INTACT'
end

local function keepLists()
  if action ~= 'leave' then
    call('ZADD', roll, now, me)
  end
  for _, silent in ipairs(call('ZRANGE', roll, '-inf', now - SILENCE, 'BYSCORE', 'LIMIT', '0', '64')) do
    call('ZREM', roll, silent)
  end
  if call('ZCARD', writers) > MOST_WRITERS then
    local oldest = call('ZRANGE', writers, '0', '0', 'WITHSCORES')
    history.forgotten = math.max(history.forgotten, tonumber(oldest[2]))
    call('ZREM', writers, oldest[1])
  end
end

-- The lines of INFO that write.lua must find unchanged.
---@return string[]
local function facts()
  local lines = {}
  for _, name in ipairs(mayEvict and {'run_id'} or {'run_id', 'maxmemory', 'maxmemory_policy', 'evicted_keys'}) do
    lines[#lines + 1] = ownInfo and field(name) and '\n' .. name .. ':' .. field(name) .. '\r' or nil
  end
  return lines
end

checkEpoch()
checkServer()
checkEvictions()
checkCheckpoints()
local condition = conclude()
if action == 'accept' and condition ~= 'INTACT' and condition ~= 'RESTARTED' then
  forgive()
  epoch, condition = 'accepted:' .. random, 'INTACT'
end
keepLists()
if epoch ~= storedEpoch then
  call('SET', epochKey, epoch)
end
-- The highest time shows a jump back to every process that looks, until one of them has published it.
history.highest = math.max(history.highest or 0, now)
if newSteps ~= '' and (call('GET', stepsKey) or '') == oldSteps then
  call('SET', stepsKey, newSteps)
  history.highest = now
end
call('SET', historyKey, cjson.encode(history))

return {
  now, condition, epoch, history.generation, history.confirmed, call('GET', stepsKey) or '', facts(),
  field('run_id') or '', field('maxmemory_policy') or '', evicts() and 1 or 0, field('aof_enabled') or '',
  mayInfo and not ownInfo and 1 or 0, may('CONFIG', 'GET', 'appendfsync') and 1 or 0,
  bytes('used_memory'), bytes('maxmemory'), history.highest,
}

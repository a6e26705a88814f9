-- :Shadow and its subcommands.
local M = {}

local LABELS = { '+security', '+bug', '+performance', '+feature-gap', '+tech-debt' }
local AGENTS = { 'mutate', 'claude', 'copilot', 'codex', 'gemini', 'opencode', 'acp', 'command' }
local START_MS = 30000

local function fail(message)
  require('shadow.ui').show_message(nil, { type = 1, message = message })
end

local function client()
  local found = vim.lsp.get_clients({ name = 'shadow', bufnr = 0 })[1]
    or require('shadow').attach(vim.api.nvim_get_current_buf())
  local has_started = found and vim.wait(START_MS, function()
    return found.initialized or found:is_stopped()
  end)
  if has_started and found.initialized then
    return found
  end
  fail('shadow-ls is not running; see :checkhealth shadow.')
end

--- The cursor's place; nothing in a buffer that is no file, where the server goes by the last one.
local function here()
  if vim.bo.buftype ~= '' or vim.api.nvim_buf_get_name(0) == '' then
    return vim.empty_dict()
  end
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  return { uri = params.textDocument.uri, position = params.position }
end

local function execute(command, argument, on_answer)
  local server = client()
  if server then
    local params = { command = 'shadow.' .. command, arguments = { argument } }
    return server:request('workspace/executeCommand', params, on_answer, 0)
  end
end

--- A subcommand that sends the cursor's place, and the rest of its line as the field `key`.
local function at_cursor(command, key)
  return function(rest)
    local argument = here()
    if key and rest ~= '' then
      argument[key] = rest
    end
    execute(command, argument)
  end
end

--- Takes the leading `+label` words off a text.
local function with_labels(argument, text)
  argument.labels = argument.labels or {}
  local word, rest = text:match('^%s*(%+%a%S*)(.*)')
  if not word then
    argument.text = vim.trim(text)
    return argument
  end
  table.insert(argument.labels, word:sub(2))
  return with_labels(argument, rest)
end

--- With no text, the server asks for it, and names the place.
local function record(rest)
  local argument = with_labels(here(), rest)
  argument.ask = true
  local ui = require('shadow.ui')
  local prompts, is_answered = ui.prompts, false
  local is_sent = execute('record', argument, function()
    is_answered = true
  end)
  -- What is typed ahead is meant for the prompt, and must not be taken for commands.
  vim.wait(is_sent and argument.text == '' and START_MS or 0, function()
    return is_answered or ui.prompts > prompts
  end, 10)
end

local function dream(rest)
  local argument = here()
  for word in rest:gmatch('%S+') do
    if word == 'project' then
      argument.uri, argument.position = vim.uri_from_fname(require('shadow').root_of(0)), nil
    elseif word == 'changes' or vim.startswith(word, 'since=') then
      argument.since = word:match('^since=(.*)') or 'HEAD'
    elseif word == 'file' then
      argument.position = nil
    else
      argument[tonumber(word) and 'count' or 'agent'] = tonumber(word) or word
    end
  end
  execute('dream', argument)
end

local function search(query)
  local server = client()
  if not server then
    return
  end
  server:request('workspace/symbol', { query = query }, function(err, symbols)
    if err or #symbols == 0 then
      return fail(err and err.message or 'No note matches.')
    end
    local items = vim.lsp.util.symbols_to_items(symbols, 0, 'utf-16')
    for index, item in ipairs(items) do
      item.text = symbols[index].name
    end
    vim.fn.setqflist({}, ' ', { title = 'Shadow: ' .. query, items = items })
    vim.cmd('botright copen')
  end, 0)
end

local function review()
  local server = client()
  if not server then
    return
  end
  server:request('workspace/executeCommand', { command = 'shadow.review', arguments = { here() } }, function(_, result)
    if not result or not result.places or #result.places == 0 then
      return
    end
    local items = vim.tbl_map(function(place)
      return { filename = place.path, lnum = place.line, col = place.column, text = place.summary }
    end, result.places)
    vim.fn.setqflist({}, ' ', { title = 'Shadow: review', items = items })
    vim.cmd('botright copen')
  end, 0)
end

local SUBCOMMANDS = {
  record = record,
  draft = function(rest)
    local argument = with_labels(here(), rest)
    argument.text = nil
    execute('record', argument)
  end,
  confirm = at_cursor('confirm'),
  accept = at_cursor('accept', 'reason'),
  undo = at_cursor('undo', 'id'),
  review = review,
  refute = at_cursor('refute', 'reason'),
  resolve = at_cursor('resolve', 'reason'),
  forget = at_cursor('forget'),
  move = at_cursor('move', 'anchor'),
  dismiss = at_cursor('dismiss'),
  open = at_cursor('open'),
  search = search,
  dream = dream,
  status = at_cursor('dreamStatus'),
  cancel = at_cursor('dreamCancel'),
  reconcile = at_cursor('reconcile'),
  verify = at_cursor('verify'),
  receipt = at_cursor('receipt'),
  fix = at_cursor('fix', 'agent'),
  apply = at_cursor('applyFix'),
  init = at_cursor('init'),
  update = at_cursor('update'),
  meditate = at_cursor('meditate'),
  report = at_cursor('report'),
  run = at_cursor('run', 'command'),
}

local WORDS = {
  record = LABELS,
  draft = LABELS,
  dream = vim.list_extend({ 'changes', 'file', 'project' }, AGENTS),
  fix = vim.list_slice(AGENTS, 2),
}

local function names()
  local list = vim.tbl_keys(SUBCOMMANDS)
  table.sort(list)
  return list
end

function M.run(line)
  local name, rest = line:match('^%s*(%S*)%s*(.-)%s*$')
  if SUBCOMMANDS[name] then
    return SUBCOMMANDS[name](rest)
  elseif name ~= '' then
    return fail((':Shadow has no "%s"; use one of %s.'):format(name, table.concat(names(), ', ')))
  end
  vim.ui.select(names(), { prompt = 'Shadow' }, function(chosen)
    if chosen then
      SUBCOMMANDS[chosen]('')
    end
  end)
end

function M.complete(lead, line)
  local name = line:match('Sh%a*%s+(%S+)%s')
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and (WORDS[name] or {}) or names())
end

return M

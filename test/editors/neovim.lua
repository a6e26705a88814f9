-- Lets a test steer a headless Neovim: a line of stdin is Lua code as a JSON string, and a line of stdout its result.
_G.messages, _G.menus = {}, {}

vim.notify = function(message)
  table.insert(messages, message)
end

-- A menu stays open until the test picks from it.
vim.ui.select = function(items, options, on_choice)
  local function pick(index)
    on_choice(items[index], index)
  end
  table.insert(menus, { titles = vim.tbl_map(options.format_item or tostring, items), pick = pick })
end

local function answer(channel, line)
  local is_done, value = pcall(function()
    return assert(loadstring(vim.json.decode(line)))()
  end)
  vim.fn.chansend(channel, vim.json.encode({ [is_done and 'value' or 'error'] = value }) .. '\n')
end

local pending = ''
vim.fn.stdioopen({
  on_stdin = function(channel, lines)
    lines[1] = pending .. lines[1]
    pending = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule_wrap(answer)(channel, line)
    end
  end,
})

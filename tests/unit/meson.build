subdir('cron')
subdir('support')
subdir('http')

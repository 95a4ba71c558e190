subdir('support')
subdir('http')

subdir('http')

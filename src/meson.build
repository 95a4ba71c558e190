subdir('http')
subdir('os')

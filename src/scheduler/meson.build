parts += {'scheduler': files(
  'changes.cpp',
  'commands.cpp',
  'deployment.cpp',
  'ownership.cpp',
  'periodic.cpp',
  'placement.cpp',
  'reschedule.cpp',
  'scheduler.cpp',
  'stops.cpp',
  'submit.cpp',
  'updates.cpp',
  'verdict.cpp',
)}

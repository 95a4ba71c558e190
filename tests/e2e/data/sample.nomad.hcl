# One job, in each spelling that is beside this file.
variable "who" {
  default = "wörld"
}

job "smoke" {
  type        = "batch"
  datacenters = ["dc1", "dc2"]

  group "ci" {
    count = 2

    task "app" {
      driver       = "raw_exec"
      kill_timeout = "5s"
      leader       = true
      env {
        WHO = var.who
      }
      config {
        command = "sh"
        args    = ["-c", "echo a\necho b\n"]
      }
    }
  }
}

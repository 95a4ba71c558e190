# Three services, written as for a cluster: `storefront` finds `catalog` and `orders` through
# Consul, `orders` keeps its data on a volume, and both ends of that call get their key from a
# variable. Each is busybox's web server, so that there is nothing to build.
#
#   runner var put nomad/jobs/shop name="Corner Shop" orders_key=change-me
#   runner job run examples/shop.nomad.hcl
#   curl http://127.0.0.1:8080/cgi-bin/buy

variable "image" {
  type    = string
  default = "busybox:1"
}

variable "port" {
  type        = number
  default     = 8080
  description = "Where the storefront listens."
}

job "shop" {
  datacenters = ["dc1"]
  type        = "service"

  update {
    max_parallel = 1
    auto_revert  = true
  }

  group "catalog" {
    network {
      port "http" { to = 80 }
    }

    service {
      name = "catalog"
      port = "http"

      check {
        type     = "http"
        path     = "/item"
        interval = "10s"
        timeout  = "2s"
      }
    }

    task "catalog" {
      driver = "docker"

      config {
        image   = var.image
        command = "httpd"
        args    = ["-f", "-h", "/local"]
        ports   = ["http"]
        init    = true
      }

      template {
        destination = "local/item"
        data        = "teapot"
      }

      resources {
        cpu    = 100
        memory = 32
      }
    }
  }

  group "orders" {
    network {
      port "http" { to = 80 }
    }

    volume "orders" {
      type   = "host"
      source = "shop-orders"
    }

    service {
      name = "orders"
      port = "http"

      check {
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
      }
    }

    task "orders" {
      driver = "docker"

      config {
        image   = var.image
        command = "httpd"
        args    = ["-f", "-h", "/local"]
        ports   = ["http"]
        init    = true
      }

      volume_mount {
        volume      = "orders"
        destination = "/data"
      }

      template {
        destination = "secrets/env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/shop" }}ORDERS_KEY={{ .orders_key }}{{ end }}
        EOT
      }

      template {
        destination = "local/cgi-bin/add"
        perms       = "755"
        data        = <<-EOT
          #!/bin/sh
          if [ "$HTTP_X_KEY" != "$ORDERS_KEY" ]; then
            printf 'Status: 403 Forbidden\r\n\r\n'
            exit
          fi
          echo "$QUERY_STRING" >> /data/orders
          printf 'Content-Type: text/plain\r\n\r\n'
          wc -l < /data/orders
        EOT
      }

      resources {
        cpu    = 100
        memory = 32
      }
    }
  }

  group "storefront" {
    network {
      mode = "bridge"
      port "http" {
        static = var.port
        to     = 80
      }
    }

    service {
      name = "storefront"
      port = "http"

      check {
        type     = "http"
        path     = "/cgi-bin/health"
        interval = "10s"
        timeout  = "2s"
      }
    }

    task "storefront" {
      driver = "docker"

      config {
        image   = var.image
        command = "httpd"
        args    = ["-f", "-h", "/local"]
        init    = true
      }

      template {
        destination = "secrets/env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/shop" }}
          SHOP_NAME={{ .name }}
          ORDERS_KEY={{ .orders_key }}
          {{ end }}
        EOT
      }

      # Read anew for each request, so a service that moves needs no restart here.
      template {
        destination = "local/upstreams"
        change_mode = "noop"
        data        = <<-EOT
          {{ range service "catalog" }}catalog={{ .Address }}:{{ .Port }}
          {{ end }}
          {{ range service "orders" }}orders={{ .Address }}:{{ .Port }}
          {{ end }}
        EOT
      }

      template {
        destination = "local/cgi-bin/health"
        perms       = "755"
        data        = <<-EOT
          #!/bin/sh
          . /local/upstreams
          [ -n "$catalog" ] && [ -n "$orders" ] || printf 'Status: 503 Service Unavailable\r\n'
          printf 'Content-Type: text/plain\r\n\r\n'
        EOT
      }

      template {
        destination = "local/cgi-bin/buy"
        perms       = "755"
        data        = <<-EOT
          #!/bin/sh
          . /local/upstreams
          item=$(wget -qO- "http://$catalog/item")
          number=$(wget -qO- --header "X-Key: $ORDERS_KEY" "http://$orders/cgi-bin/add?$item")
          printf 'Content-Type: text/plain\r\n\r\n'
          echo "$SHOP_NAME: order $number is a $item"
        EOT
      }

      resources {
        cpu    = 100
        memory = 32
      }
    }
  }
}

import java.util.List;
import org.apache.activemq.broker.*;
import org.apache.activemq.security.*;

/** ActiveMQ's own launcher takes users only from a Spring configuration, which is slow to load. */
class Broker {
  public static void main(String[] args) throws Exception {
    var broker = new BrokerService();
    broker.setUseJmx(false);
    broker.addConnector(args[0]);
    broker.addConnector(args[1]);
    if (args.length > 2) {
      var users = List.of(new AuthenticationUser(args[2], args[3], "users"));
      broker.setPlugins(new BrokerPlugin[] {new SimpleAuthenticationPlugin(users)});
    }
    broker.start();
    System.out.println("broker started");
    broker.waitUntilStopped();
  }
}

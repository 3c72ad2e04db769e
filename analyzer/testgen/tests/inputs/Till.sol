import {IERC20} from "@oz/token/IERC20.sol";

interface IOracle {
    function price(address token, uint256 amount) external view returns (uint256, uint256);
}

contract Till {
    struct Loan {
        address token;
        uint256 owed;
    }

    IERC20 usdc;
    IOracle oracle;
    uint256 rate;
    uint256[] history;
    mapping(address => Loan) loans;

    function pay(address token, uint256 amount) external returns (uint256 net) {
        (uint256 value, uint256 age) = oracle.price(token, amount);
        uint256 fee = value * rate / 10 ** usdc.decimals();
        net = value - fee;
        loans[msg.sender].owed += net + history[0];
        usdc.transfer(msg.sender, net);
        require(block.number - age < block.timestamp);
    }
}
